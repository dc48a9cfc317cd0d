import { notChecked, type Check } from "@/lib/checks/define";
import { whyOversized } from "@/lib/route-kinds/oversized";
import { perObject } from "@/lib/shared/collections";
import { manifestOf } from "@/lib/snapshot/changes";
import type { KubeObject } from "@/lib/snapshot/objects";
import { describe } from "@/lib/snapshot/refs";

/** Of one check on one object. */
const [FEWEST_FAULTS, MOST_FAULTS] = [10, 200];

/** Each fault's fixes copy the whole object, so a larger object has fewer faults listed. */
const MOST_COPIED_BYTES = 2_000_000;

const mostFaultsOf = perObject((object: KubeObject): number => {
  const affordable = Math.floor(MOST_COPIED_BYTES / JSON.stringify(manifestOf(object)).length);
  return Math.min(MOST_FAULTS, Math.max(FEWEST_FAULTS, affordable));
});

/** The same check, which says where it stops on a very large object. */
export function withinLimits(check: Check): Check {
  return {
    ...check,
    *run(subject) {
      const oversized = !check.checksInvalid && whyOversized(subject.object);
      if (oversized) return yield notChecked("A very large route", oversized);
      let count = 0;
      for (const result of check.run(subject)) {
        if (
          result.type === "fault" &&
          ++count > FEWEST_FAULTS &&
          count > mostFaultsOf(subject.object)
        )
          return yield notChecked(
            "Further faults",
            `${describe(subject.object)} has more than ${count - 1} of one kind, which is the limit for an object of its size. Mend those that are listed, and check again.`,
          );
        yield result;
      }
    },
  };
}
