import { closest } from "fastest-levenshtein";
import { CHECKS } from "@/lib/checks";
import { unique } from "@/lib/shared/collections";
import { warn } from "./terminal";

/** A finding may have gone, or be yet to come, so only the shape of its id can be checked. */
const FINDING_ID = /^[0-9a-f]{12}$/;

export function warnOfUnknownIds(ignore: readonly string[]): void {
  const checks = CHECKS.map(({ id }) => id);
  for (const id of unique(ignore))
    if (!checks.includes(id) && !FINDING_ID.test(id))
      warn(
        `--ignore ${id} silences nothing, as it is not the id of a check or a finding. The nearest check is ${closest(id, checks)}.`,
      );
}
