import { hostname } from "node:os";
import { dequal } from "dequal";
import { UserError } from "@/lib/shared/errors";
import { compareText } from "@/lib/shared/text";
import { valueAt } from "@/lib/snapshot/refs";
import { objectAt } from "@/lib/snapshot/snapshot";
import type { RepairContext } from "../context";
import { repairRecord, type RepairRecord } from "./record";
import type { Repair } from "../types";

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

function parseRecord(id: string, value: unknown): RepairRecord | undefined {
  const record = repairRecord.safeParse(value).data;
  // A copy under another name would pass its updates to the original.
  return record?.id === id ? record : undefined;
}

function whyUnreadable(id: string, value: unknown): string {
  const version = valueAt(value, ["version"]);
  return typeof version === "number" && version > 1
    ? `Repair ${id} was recorded by a newer ingress-doctor. Upgrade to read it.`
    : `The record of repair ${id} is damaged, so what it changed cannot be shown or undone.`;
}

/** Says nothing of its content, since who may see that is not known. */
function unreadableRepair({ source }: RepairContext, id: string, value: unknown): Repair {
  const at = valueAt(value, ["at"]);
  const time = typeof at === "string" ? Date.parse(at) : NaN;
  return {
    id,
    state: "unreadable",
    message: whyUnreadable(id, value),
    fix: "",
    title: "Unreadable record",
    cluster: source.name,
    user: "",
    at: Number.isNaN(time) ? "" : new Date(time).toISOString(),
    findings: [],
    namespaces: [],
    writes: [],
    canUndo: false,
  };
}

function namesAnotherCluster({ source }: RepairContext, value: unknown): boolean {
  const [name, server] = ["name", "server"].map((key) => valueAt(value, ["cluster", key]));
  return typeof server === "string" && server !== source.server && name !== source.name;
}

/** The records, newest first, and an entry for each that cannot be read and may be this cluster's. */
export async function loadHistory(
  context: RepairContext,
): Promise<{ records: RepairRecord[]; unreadable: Repair[] }> {
  const records: RepairRecord[] = [];
  const unreadable: Repair[] = [];
  for (const { id, value } of await context.store.entries(REPAIRS)) {
    const record = parseRecord(id, value);
    if (record && belongsTo(context, record)) records.push(record);
    if (!record && !namesAnotherCluster(context, value))
      unreadable.push(unreadableRepair(context, id, value));
  }
  return { records: records.sort((a, b) => compareText(b.at, a.at)), unreadable };
}

export async function loadRecord(context: RepairContext, id: string): Promise<RepairRecord> {
  const value = await context.store.read(REPAIRS, id);
  if (value === undefined) throw noSuchRepair(id);
  const record = parseRecord(id, value);
  if (!record) throw new UserError("storage", whyUnreadable(id, value));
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
