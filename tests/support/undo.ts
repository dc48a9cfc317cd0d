import { inverseOf, step, stepOf } from "@/lib/repair/history/steps";
import type { Write } from "@/lib/repair/write/writes";
import { patched } from "@/lib/snapshot/changes";
import type { RawObject } from "@/lib/snapshot/objects";

/** A write as history gives it back. */
export const stored = (written: Write) =>
  step.parse(JSON.parse(JSON.stringify(stepOf(written, "written"))));

/** The object once a patch is taken back, or the reason why it cannot be. */
export function undo(written: Write, current: RawObject): RawObject | string | undefined {
  const { change, conflict } = inverseOf(stored(written), current);
  return conflict ?? (change && "patch" in change ? patched(current, change.patch) : current);
}
