import { isRouteKind } from "@/lib/route-kinds";
import { isUserError, UserError } from "@/lib/shared/errors";
import { hashOf } from "@/lib/shared/hash";
import { count, listOf } from "@/lib/shared/text";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { describeRef, refKey, type ObjectRef } from "@/lib/snapshot/refs";
import { objectAt } from "@/lib/snapshot/snapshot";
import { isOwnedBy } from "@/lib/snapshot/workloads";
import type { Writer } from "@/lib/sources/types";
import { FreshObjects } from "../preview/fresh-objects";
import { outOfDate } from "./apply";
import type { RepairContext } from "../context";
import { withDriftFrom } from "../verify/drift";
import { currentRecord } from "../history/history";
import { amend, thisWorker, whileWorking } from "../history/journal";
import { fitOrFail, type RepairPlan } from "../preview/build-preview";
import { afterUndo, restored } from "../verify/outcome";
import { canUndo, publicRepair, type RepairRecord } from "../history/record";
import { refusalFor, dryRun, writerOf } from "../preview/dry-run";
import { releasesRerunBy } from "../verify/releases";
import { send, type RefusedWrite } from "./send";
import { inverseOf, type RepairStep } from "../history/steps";
import type { Preview, Repair, SkippedWrite, UndoRequest } from "../types";

interface UndoPlan extends RepairPlan {
  record: RepairRecord;
  /** Generated because of the fix, and not ours to delete. */
  remaining: ObjectRef[];
  skipped: SkippedWrite[];
}

export async function previewUndo(
  context: RepairContext,
  id: string,
  { partial }: UndoRequest = {},
): Promise<Preview> {
  const plan = await planUndo(context, id);
  if (plan.skipped.length > 0 && !partial) throw offerTheRest(context, plan);
  return plan.preview;
}

/** With a digest, it writes only what that preview showed, which may be the undo of a part. */
export async function undoRepair(
  context: RepairContext,
  id: string,
  { digest, partial }: UndoRequest = {},
): Promise<Repair> {
  const writer = writerOf(context);
  const plan = await planUndo(context, id);
  if (plan.skipped.length > 0 && !partial && digest !== plan.preview.digest)
    throw offerTheRest(context, plan);
  if (plan.preview.local) throw refusalFor(plan.preview.local);
  if (digest !== undefined && digest !== plan.preview.digest) throw outOfDate(plan.preview);

  const undo: RepairRecord["undo"] = {
    user: await writer.whoAmI(),
    at: new Date().toISOString(),
    state: "pending",
    remaining: plan.remaining,
    skipped: plan.skipped,
    releases: releasesRerunBy(
      context.source,
      plan.preview.changes.map(({ object }) => object),
    ),
  };
  await amend(context, id, (record) => ({ ...undoable(record), undo, worker: thisWorker() }));
  const { steps, remaining, refusal } = await whileWorking(context, id, () =>
    writeBack(writer, plan),
  );

  const record = await amend(context, id, (stored) =>
    // An expired lease makes the next reader find out what the lost write did.
    refusal?.state === "unknown"
      ? { ...stored, steps, worker: { ...thisWorker(), until: 0 } }
      : afterUndo(
          { ...stored, undo: { ...undo, remaining } },
          steps,
          `The undo stopped: ${refusal?.message}`,
        ),
  );
  if (!refusal) return publicRepair(record, context);
  const code =
    refusal.state === "unknown"
      ? "unreachable"
      : refusal.state === "conflict"
        ? "conflict"
        : "refused";
  throw new UserError(
    code,
    `The undo did not finish: ${refusal.message} The history shows what stands.`,
    {
      repair: publicRepair(record, context),
    },
  );
}

function cannotUndo(id: string, skipped: SkippedWrite[]): string {
  return `Cannot undo repair ${id}: ${skipped.map(({ reason }) => reason).join(" ")} Nothing was written`;
}

function offerTheRest(context: RepairContext, { record, skipped, preview }: UndoPlan): UserError {
  return new UserError(
    "conflict",
    `${cannotUndo(record.id, skipped)}. A partial undo takes back the rest: ${count(preview.changes.length, "object")}.`,
    { preview, repair: publicRepair(record, context) },
  );
}

function undoable(record: RepairRecord): RepairRecord {
  if (canUndo(record)) return record;
  const why =
    record.state === "undone" && !record.worker
      ? "is already undone"
      : record.worker || record.state === "unknown"
        ? "is being written, or has yet to be read back. Try again in a moment"
        : "left nothing changed, so there is nothing to undo";
  throw new UserError("conflict", `Repair ${record.id} ${why}.`);
}

async function planUndo(context: RepairContext, id: string): Promise<UndoPlan> {
  const fresh = new FreshObjects(writerOf(context));
  const stored = undoable(await currentRecord(context, id));
  await fresh.read(
    stored.steps.filter(({ state }) => state === "written").map(({ object }) => object),
  );
  const steps = stored.steps.map((step) =>
    step.state === "written" ? withDriftFrom(step, fresh.get(step.object)) : step,
  );
  const record = { ...stored, steps };
  const inverses = steps
    .filter(({ state }) => state === "written")
    .reverse()
    .map((step) => ({ step, ...inverseOf(step, fresh.get(step.object)) }));
  const skipped = inverses.flatMap(({ step: { object }, conflict: reason }) =>
    reason ? [{ object, reason }] : [],
  );
  if (skipped.length > 0 && !inverses.some(({ change }) => change))
    throw new UserError("conflict", `${cannotUndo(id, skipped)}; edit it by hand.`, {
      repair: publicRepair(record, context),
    });
  const written = inverses.filter(({ conflict }) => !conflict).map(({ step }) => step);

  const removable: ObjectRef[] = [];
  const remaining: ObjectRef[] = [];
  for (const ref of record.generated) {
    if (await mayRemove(ref, written, fresh)) removable.push(ref);
    else if (fresh.get(ref) ?? objectAt(context.snapshot, ref)) remaining.push(ref);
  }
  const names = (refs: ObjectRef[]): string => listOf(refs.map(describeRef));
  const plan = await dryRun(
    context,
    {
      title: `Undo${skipped.length > 0 ? " the rest" : ""}: ${record.title}`,
      safe: false,
      consequence:
        removable.length > 0
          ? `Also deletes ${names(removable)}, generated because of the repair.`
          : undefined,
      // The owner goes first, or it would generate the object again.
      changes: [
        ...inverses.flatMap(({ change }) => change ?? []),
        ...removable.map((object) => ({ object, delete: true as const })),
      ],
      findings: [],
      warnings:
        remaining.length > 0
          ? [`Generated because of the repair, and left in place: ${names(remaining)}.`]
          : [],
    },
    fresh,
  );
  const preview = withSkipped(withOwnerReminders(plan.preview, written), skipped);
  return { ...plan, preview, record, remaining, skipped };
}

function withSkipped(preview: Preview, skipped: SkippedWrite[]): Preview {
  if (skipped.length === 0) return preview;
  return { ...preview, skipped, digest: hashOf([preview.digest, skipped], 32) };
}

/**
 * An undo restores what an owner wrote, so the owner has nothing to revert, unless the repair was
 * also copied to where it lasts.
 */
function withOwnerReminders(preview: Preview, written: RepairStep[]): Preview {
  const repaired = new Set(written.map(({ object }) => refKey(object)));
  const reminders = preview.owners
    .filter(({ object }) => repaired.has(refKey(object)))
    .flatMap(({ object, managers }) =>
      managers
        .filter(
          (manager) =>
            manager.reverts !== "no" && !(manager.object && repaired.has(refKey(manager.object))),
        )
        .map(
          ({ name, lastingPlace }) =>
            `${name} manages ${describeRef(object)}. If you also made the repair where it lasts, take it back there too: ${lastingPlace}.`,
        ),
    );
  return { ...preview, owners: [], warnings: [...preview.warnings, ...reminders] };
}

/** Only a route that a repaired object owns, and that the caller has the right to delete. */
async function mayRemove(
  ref: ObjectRef,
  written: RepairStep[],
  fresh: FreshObjects,
): Promise<boolean> {
  if (!isRouteKind(ref.kind)) return false;
  try {
    await fresh.read([ref]);
  } catch (error) {
    if (isUserError(error, "forbidden")) return false;
    throw error;
  }
  const route = fresh.get(ref);
  const owners = written
    .map(({ object }) => fresh.get(object))
    .filter((owner) => owner !== undefined);
  if (!route || !owners.some((owner) => isOwnedBy(ingestTrusted(route), ingestTrusted(owner))))
    return false;
  return (
    (await send(fresh.writer, fitOrFail({ object: ref, delete: true }, route), true)).state ===
    "written"
  );
}

async function writeBack(
  writer: Writer,
  { record, writes, remaining: left, skipped }: UndoPlan,
): Promise<{ steps: RepairStep[]; remaining: ObjectRef[]; refusal?: RefusedWrite }> {
  const generated = new Set(record.generated.map(refKey));
  const standing = new Set(
    [...writes.map(({ change }) => change), ...skipped].map(({ object }) => refKey(object)),
  );
  const remaining = [...left];
  let refusal: RefusedWrite | undefined;
  for (const write of writes) {
    const ref = write.change.object;
    const sent = await send(writer, write, false);
    if (sent.state === "written") standing.delete(refKey(ref));
    else if (!generated.has(refKey(ref))) {
      refusal = sent;
      break;
    } else if (sent.state !== "conflict" || !(await isGone(writer, ref))) remaining.push(ref);
  }
  const steps = record.steps.map((step): RepairStep =>
    step.state === "written" && !standing.has(refKey(step.object)) ? restored(step) : step,
  );
  return { steps, remaining, refusal };
}

/** After a conflict, its owner may have removed the object, or made it again. */
async function isGone(writer: Writer, ref: ObjectRef): Promise<boolean> {
  try {
    return (await writer.read(ref)) === undefined;
  } catch (error) {
    if (isUserError(error)) return false;
    throw error;
  }
}
