import { LRUCache } from "lru-cache";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { ownershipOf } from "@/lib/owners/managers";
import { listOf } from "@/lib/shared/text";
import { describeRef, sameRef, type ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Writer } from "@/lib/sources/types";
import type { RepairContext } from "./context";
import { routingHash } from "./expectations";
import { isAlive } from "./journal";
import { afterUndo, afterWrites } from "./outcome";
import type { RepairRecord } from "./record";
import { FreshObjects } from "./rehearse";
import { holdupOf, type Holdup } from "./releases";
import { isTakenBack, stands, type Step } from "./steps";

/** Twice KubeRay's five minutes between reconciliations. */
const PATIENCE_MS = 10 * 60_000;

/** Argo CD's self-heal first acts after five seconds. */
const CONTESTED_MS = 8_000;

/** Many tabs may ask at once, and must not multiply the reads. */
const recentReads = new LRUCache<string, Promise<FreshObjects>>({ max: 500, ttl: 1_000 });

/** What the record should say now. The cache decides, and the API server is asked about reverts. */
export async function reassess(
  context: RepairContext,
  record: RepairRecord,
): Promise<RepairRecord> {
  const { writer, source } = context;
  if (!writer || source.status().connection !== "live") return record;
  if (record.worker && isAlive(record.worker)) return record;
  if (record.worker || record.state === "unknown") return readBack(writer, record);
  if (record.state === "undone") return verifyUndo(context, writer, record);
  const allWritten = record.steps.every(({ state }) => state === "written");
  return allWritten && record.state !== "reverted" ? verifyRepair(context, writer, record) : record;
}

async function readTargets(writer: Writer, { steps }: RepairRecord): Promise<FreshObjects> {
  const fresh = new FreshObjects(writer);
  await fresh.read(steps.map(({ object }) => object));
  return fresh;
}

function recentTargets(writer: Writer, record: RepairRecord): Promise<FreshObjects> {
  const key = `${record.id}/${record.undo?.at}`;
  const reading = recentReads.get(key) ?? readTargets(writer, record);
  recentReads.set(key, reading, { noUpdateTTL: true });
  return reading;
}

/** Finds out what a lost reply or a killed process left behind. */
async function readBack(writer: Writer, record: RepairRecord): Promise<RepairRecord> {
  const fresh = await readTargets(writer, record);
  const steps = record.steps.map((step): Step => {
    const current = fresh.get(step.object);
    if (record.undo)
      return step.state === "written" && isTakenBack(step, current)
        ? { ...step, state: "restored" }
        : step;
    if (step.state !== "unknown") return step;
    return { ...step, state: stands(step, current) ? "written" : "failed" };
  });
  return record.undo
    ? afterUndo(record, steps, "The undo was interrupted.")
    : afterWrites(record, steps, "The repair was interrupted.");
}

async function verifyRepair(
  context: RepairContext,
  writer: Writer,
  record: RepairRecord,
): Promise<RepairRecord> {
  const { snapshot } = context.source;
  const { notChecked } = diagnose(snapshot);
  // Someone who sees part of the cluster may have findings that the whole does not.
  const open = [snapshot, context.snapshot].some((view) =>
    record.findings.some(({ id }) => diagnose(view).faultIds.has(id)),
  );
  if (record.state === "verified" && !open) return record;

  // A finding also goes when its inputs can no longer be seen, which proves nothing.
  const blind = record.findings.some(
    ({ check, object }) =>
      snapshot.get(object.kind, object.namespace, object.name).state === "unseen" ||
      notChecked.some(
        (gap) => gap.check === check && gap.objects.some((other) => sameRef(other, object)),
      ),
  );
  const age = Date.now() - Date.parse(record.at);
  const waits = [
    ...record.releases.map((release) => holdupOf(snapshot, release)),
    ...record.awaited.map(({ object, was }) =>
      routingHash(objectAt(snapshot, object)) === was
        ? waitFor(`its owner to write ${describeRef(object)}`)
        : undefined,
    ),
    open ? waitFor("the finding to clear") : undefined,
    blind ? waitFor("a view of the objects that the finding is about") : undefined,
    record.contested && age < CONTESTED_MS
      ? waitFor("a few seconds, in case an owner reverts it")
      : undefined,
  ];
  const holdup = waits.find((wait) => wait !== undefined);
  if (!holdup)
    return {
      ...record,
      state: "verified",
      message: "The change is stored and the finding has gone.",
    };

  if (open) {
    const fresh = await recentTargets(writer, record);
    const lost = record.steps.find((step) => !stands(step, fresh.get(step.object)));
    if (lost)
      return {
        ...record,
        state: "reverted",
        message: revertMessage(context.snapshot, lost.object),
      };
  }
  // The change still stands, so a finding that is back has a new cause.
  if (record.state === "verified") return record;
  return holdup.state === "pending" && age > PATIENCE_MS
    ? {
        ...record,
        state: "unresolved",
        message: `Not resolved after ten minutes. ${holdup.message}`,
      }
    : { ...record, ...holdup };
}

function waitFor(what: string): Holdup {
  return { state: "pending", message: `Written. Waiting for ${what}.` };
}

function revertMessage(snapshot: Snapshot, ref: ObjectRef): string {
  const object = objectAt(snapshot, ref);
  const managers = object ? ownershipOf(snapshot, object).managers : [];
  const manager = managers.find(({ reverts }) => reverts !== "no");
  const hint = manager
    ? ` It is managed by ${manager.name}. Lasting place: ${manager.lastingPlace}`
    : "";
  return `The change to ${describeRef(ref)} was overwritten, and the finding is back.${hint}`;
}

async function verifyUndo(
  { source }: RepairContext,
  writer: Writer,
  record: RepairRecord,
): Promise<RepairRecord> {
  const { undo } = record;
  if (undo?.state !== "pending") return record;
  const ended = (state: "pending" | "verified" | "reverted", message: string): RepairRecord => ({
    ...record,
    message,
    undo: { ...undo, state },
  });

  const fresh = await recentTargets(writer, record);
  const redone = record.steps.find((step) => {
    const current = fresh.get(step.object);
    return step.state === "restored" && stands(step, current) && !isTakenBack(step, current);
  });
  if (redone)
    return ended(
      "reverted",
      `Undone, but the change to ${describeRef(redone.object)} has been made again.`,
    );

  const holdup = undo.releases
    .map((release) => holdupOf(source.snapshot, release))
    .find((wait) => wait !== undefined);
  if (holdup) return ended("pending", `Undone. ${holdup.message}`);
  if (record.contested && Date.now() - Date.parse(undo.at) < CONTESTED_MS) return record;
  const left =
    undo.remaining.length > 0 ? ` Still there: ${listOf(undo.remaining.map(describeRef))}.` : "";
  return ended("verified", `The earlier values are stored again.${left}`);
}
