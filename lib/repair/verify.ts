import { LRUCache } from "lru-cache";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { checkSubject } from "@/lib/diagnosis/run-checks";
import { ownershipOf } from "@/lib/owners/managers";
import { listOf } from "@/lib/shared/text";
import { describeRef, type ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Writer } from "@/lib/sources/types";
import type { RepairContext } from "./context";
import { routingHash } from "./expectations";
import { isAlive } from "./journal";
import { readBack, readTargets, withLateWrites } from "./read-back";
import type { RepairRecord } from "./record";
import type { FreshObjects } from "./rehearse";
import { holdupOf, type Holdup } from "./releases";
import { isTakenBack, stands } from "./steps";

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
  const known = await withLateWrites(context, writer, record);
  if (known.state === "undone") return verifyUndo(context, writer, known);
  const allWritten = known.steps.every(({ state }) => state === "written");
  return allWritten && known.state !== "reverted" ? verifyRepair(context, writer, known) : known;
}

function recentTargets(writer: Writer, record: RepairRecord): Promise<FreshObjects> {
  const key = `${record.id}/${record.undo?.at}`;
  const reading = recentReads.get(key) ?? readTargets(writer, record);
  recentReads.set(key, reading, { noUpdateTTL: true });
  return reading;
}

async function verifyRepair(
  context: RepairContext,
  writer: Writer,
  record: RepairRecord,
): Promise<RepairRecord> {
  const { snapshot } = context.source;
  // Someone who sees part of the cluster may have findings that the whole does not.
  const open = [snapshot, context.snapshot].some((view) =>
    record.findings.some(({ id }) => diagnose(view).faultIds.has(id)),
  );
  if (record.state === "verified" && !open) return record;

  const blind = record.findings.some((finding) => isOutOfSight(snapshot, finding));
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

/** A finding also goes when its inputs can no longer be seen, which proves nothing. */
function isOutOfSight(
  snapshot: Snapshot,
  { check, object, mentions }: RepairRecord["findings"][number],
): boolean {
  const isUnseen = ({ kind, namespace, name }: ObjectRef): boolean =>
    snapshot.get(kind, namespace, name).state === "unseen";
  if ([object, ...mentions].some(isUnseen)) return true;
  const subject = objectAt(snapshot, object);
  const gaps = subject ? checkSubject(snapshot, subject).gaps : [];
  return gaps.some((gap) => gap.check === check);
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
