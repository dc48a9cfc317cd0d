import { listOf } from "@/lib/shared/text";
import { describeRef } from "@/lib/snapshot/refs";
import type { RepairRecord } from "./record";
import type { Step } from "./steps";
import type { WriteState } from "./types";

/** The record once its writer has stopped, saying exactly what stands. `cause` is why it stopped early. */
export function afterWrites(record: RepairRecord, steps: Step[], cause: string): RepairRecord {
  const named = (state: WriteState): string =>
    listOf(steps.filter((step) => step.state === state).map(({ object }) => describeRef(object)));
  const caveat = steps.some(({ mayLandUntil }) => mayLandUntil !== undefined)
    ? " A request that got no reply may still arrive, so look at the history again in two minutes."
    : "";
  const ended = (state: RepairRecord["state"], message: string): RepairRecord => ({
    ...record,
    steps,
    state,
    message: message + caveat,
    worker: undefined,
    undo: undefined,
  });

  if (steps.every(({ state }) => state === "written"))
    return ended("pending", "Written. Waiting for the finding to clear.");
  if (named("unknown"))
    return ended(
      "unknown",
      `${cause} Whether ${named("unknown")} changed is not known until it can be read back.`,
    );
  if (named("written"))
    return ended(
      "partial",
      `${cause} The change to ${named("written")} stands, and the rest does not. Undo takes it back.`,
    );
  return ended(
    "failed",
    `${cause} ${named("restored") ? `Rolled back ${named("restored")}, so nothing` : "Nothing"} is changed.`,
  );
}

/** The record after an undo that wrote all, some or none of what it meant to. */
export function afterUndo(record: RepairRecord, steps: Step[], cause: string): RepairRecord {
  if (!steps.some(({ state }) => state === "written"))
    return {
      ...record,
      steps,
      state: "undone",
      message: "Undone. Waiting to see that it holds.",
      worker: undefined,
    };
  const restoredAny = steps.some(({ state }, index) => state !== record.steps[index]?.state);
  return restoredAny
    ? afterWrites(record, steps, cause)
    : { ...record, worker: undefined, undo: undefined };
}
