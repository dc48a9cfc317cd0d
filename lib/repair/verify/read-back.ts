import { refKey } from "@/lib/snapshot/refs";
import type { Writer } from "@/lib/sources/types";
import type { RepairContext } from "../context";
import { loadHistory } from "../history/journal";
import { FreshObjects } from "../preview/fresh-objects";
import { afterUndo, afterWrites, leftToUndo, restored } from "./outcome";
import type { RepairRecord, Undo } from "../history/record";
import { isTakenBack, stands, type RepairStep } from "../history/steps";

/** Twice the minute for which an API server works on a request, as behind a slow webhook. */
const IN_FLIGHT_MS = 2 * 60_000;

const INTERRUPTED = "The repair was interrupted.";
const UNDO_INTERRUPTED = "The undo was interrupted.";

async function readTargets(
  writer: Writer,
  { steps }: Pick<RepairRecord, "steps">,
): Promise<FreshObjects> {
  const fresh = new FreshObjects(writer);
  await fresh.read(steps.map(({ object }) => object));
  return fresh;
}

/** Finds out what a lost reply or a killed process left behind. */
export async function readBack(writer: Writer, record: RepairRecord): Promise<RepairRecord> {
  if (record.undo) return readUndoBack(writer, record, record.undo);
  const fresh = await readTargets(writer, record);
  const steps = record.steps.map((step): RepairStep => {
    const current = fresh.get(step.object);
    if (step.state !== "unknown") return step;
    return stands(step, current)
      ? { ...step, state: "written" }
      : { ...step, state: "failed", mayLandUntil: Date.now() + IN_FLIGHT_MS };
  });
  return afterWrites(record, steps, INTERRUPTED);
}

async function stepsAfter(writer: Writer, undo: Undo, steps: RepairStep[]): Promise<RepairStep[]> {
  const left = leftToUndo({ undo }, steps);
  const fresh = await readTargets(writer, { steps: left });
  return steps.map((step) =>
    left.includes(step) && isTakenBack(step, fresh.get(step.object)) ? restored(step) : step,
  );
}

async function readUndoBack(
  writer: Writer,
  record: RepairRecord,
  sent: Undo,
): Promise<RepairRecord> {
  // It may have stopped before it deleted these. Those that are gone are not shown.
  const undo = { ...sent, remaining: record.generated };
  const lostUndo = { undo, mayLandUntil: Date.now() + IN_FLIGHT_MS };
  const steps = await stepsAfter(writer, undo, record.steps);
  return afterUndo({ ...record, undo, lostUndo }, steps, UNDO_INTERRUPTED);
}

/** An undo that got no reply may land late. Looks for it, so that it is not taken for a revert. */
export async function withLateUndo(writer: Writer, record: RepairRecord): Promise<RepairRecord> {
  if (!record.lostUndo) return record;
  const { undo, mayLandUntil } = record.lostUndo;
  const known = mayLandUntil < Date.now() ? { ...record, lostUndo: undefined } : record;
  const steps = await stepsAfter(writer, undo, record.steps);
  return steps.some((step, index) => step !== record.steps[index])
    ? afterUndo({ ...known, undo }, steps, UNDO_INTERRUPTED)
    : known;
}

/** Looks again for writes that were missing when read back. The last look follows their deadline. */
export async function withLateWrites(
  context: RepairContext,
  writer: Writer,
  record: RepairRecord,
): Promise<RepairRecord> {
  const missing = record.steps.filter(({ mayLandUntil }) => mayLandUntil !== undefined);
  if (missing.length === 0) return record;

  const askedAt = Date.now();
  const fresh = await readTargets(writer, { steps: missing });
  const found = missing.filter((step) => stands(step, fresh.get(step.object)));
  const landed = await withoutRetried(context, record, found);
  const steps = record.steps.map((step): RepairStep => {
    const { mayLandUntil = Infinity, ...settled } = step;
    if (landed.includes(step)) return { ...settled, state: "written" };
    return mayLandUntil < askedAt ? settled : step;
  });
  return record.state === "undone" && landed.length === 0
    ? { ...record, steps }
    : afterWrites(record, steps, INTERRUPTED);
}

/** A change that a later repair made belongs to that repair. */
async function withoutRetried(
  context: RepairContext,
  { id, at }: RepairRecord,
  found: RepairStep[],
): Promise<RepairStep[]> {
  if (found.length === 0) return found;
  const retried = new Set(
    (await loadHistory(context)).records
      .filter((other) => other.id !== id && other.at >= at)
      .flatMap(({ steps }) => steps)
      .filter(({ state }) => state === "written" || state === "unknown")
      .map(({ object }) => refKey(object)),
  );
  return found.filter(({ object }) => !retried.has(refKey(object)));
}
