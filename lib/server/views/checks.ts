import { CHECKS } from "@/lib/checks";
import type { CheckInfo } from "@/lib/checks/types";
import { listFindings } from "@/lib/diagnosis/select";
import { groupBy } from "@/lib/shared/collections";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { checkInfo } from "./finding";

export interface CheckRow extends CheckInfo {
  findings: number;
}

export function checksView(
  snapshot: Snapshot,
  namespace: string | undefined,
  ignore: readonly string[],
): CheckRow[] {
  const found = groupBy(
    listFindings(snapshot, { namespace, ignore }).findings,
    ({ check }) => check,
  );
  return CHECKS.map((check) => ({
    ...checkInfo(check),
    findings: found.get(check.id)?.length ?? 0,
  }));
}
