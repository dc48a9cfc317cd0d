import { hostname } from "node:os";
import { dequal } from "dequal";
import { UserError } from "@/lib/shared/errors";
import { compareText } from "@/lib/shared/text";
import { valueAt } from "@/lib/snapshot/refs";
import { objectAt } from "@/lib/snapshot/snapshot";
import type { RepairContext } from "./context";
import { repairRecord, type RepairRecord } from "./record";

export const REPAIRS = "repairs";

const LEASE_MS = 30_000;

type Worker = NonNullable<RepairRecord["worker"]>;

export function thisWorker(): Worker {
  return { host: hostname(), pid: process.pid, until: Date.now() + LEASE_MS };
}

export function isAlive({ host, pid, until }: Worker): boolean {
  if (until < Date.now()) return false;
  if (host !== hostname()) return true;
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Keeps the record's lease renewed, so that no other process takes the work for abandoned. */
export async function whileWorking<T>(
  context: RepairContext,
  id: string,
  work: () => Promise<T>,
): Promise<T> {
  const renew = (record: RepairRecord): RepairRecord => ({
    ...record,
    worker: record.worker && thisWorker(),
  });
  // A renewal that fails lets the lease run out, after which others only read back.
  const timer = setInterval(() => void amend(context, id, renew).catch(() => {}), LEASE_MS / 3);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}

function belongsTo({ source, maySee }: RepairContext, { cluster, steps }: RepairRecord): boolean {
  // Context names such as "default" are reused, and a local cluster's port can change.
  const sameCluster =
    (cluster.server === source.server &&
      (source.server !== undefined || cluster.name === source.name)) ||
    steps.some(({ object, uid }) => uid && uid === objectAt(source.snapshot, object)?.metadata.uid);
  return sameCluster && steps.every(({ object }) => maySee?.(object) ?? true);
}

function noSuchRepair(id: string): UserError {
  return new UserError("not-found", `This cluster's history has no repair "${id}".`);
}

/** Newest first. Records of a later release are left out. */
export async function loadRecords(context: RepairContext): Promise<RepairRecord[]> {
  return (await context.store.list(REPAIRS))
    .flatMap((value) => repairRecord.safeParse(value).data ?? [])
    .filter((record) => belongsTo(context, record))
    .sort((a, b) => compareText(b.at, a.at));
}

export async function loadRecord(context: RepairContext, id: string): Promise<RepairRecord> {
  const value = await context.store.read(REPAIRS, id);
  if (value === undefined) throw noSuchRepair(id);
  const record = repairRecord.safeParse(value).data;
  if (!record)
    throw new UserError(
      "storage",
      valueAt(value, ["version"]) === 1
        ? `The record of repair ${id} is damaged.`
        : `Repair ${id} was recorded by a newer ingress-doctor. Upgrade to read it.`,
    );
  if (!belongsTo(context, record)) throw noSuchRepair(id);
  return record;
}

export async function amend(
  { store }: RepairContext,
  id: string,
  change: (record: RepairRecord) => RepairRecord,
): Promise<RepairRecord> {
  const record = await store.update(REPAIRS, id, (value) => change(repairRecord.parse(value)));
  if (!record) throw noSuchRepair(id);
  return record;
}

/** Stores a conclusion drawn from `seen`, unless another process has moved the record on. */
export async function conclude(
  context: RepairContext,
  seen: RepairRecord,
  next: RepairRecord,
): Promise<RepairRecord> {
  const stored = (record: RepairRecord): unknown => JSON.parse(JSON.stringify(record));
  if (dequal(stored(seen), stored(next))) return seen;
  return amend(context, seen.id, (current) =>
    dequal(stored(current), stored(seen)) ? next : current,
  );
}
