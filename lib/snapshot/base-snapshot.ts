import { dequal } from "dequal";
import { unseenReason, type Coverage } from "./coverage";
import { NOT_READ_YET, type Demand, type Selection } from "./demand";
import type { Kind } from "./kinds";
import { Memo } from "./memo";
import { bucketKey, bucketRead, ObjectTable } from "./object-table";
import type { KubeObject, ObjectOf } from "./objects";
import { Overlay } from "./overlay";
import { refKey, refOf, type ObjectRef } from "./refs";
import { ScratchMemo } from "./scratch-memo";
import type { Focus, Index, Listing, Lookup, Snapshot, Update } from "./snapshot";
import { notFound } from "./unapplied";

export interface SnapshotOptions {
  now: number;
  coverage?: Coverage;
  serverVersion?: string;
  /** Off for a one-time diagnosis, which saves the memory that recorded reads take. */
  tracking?: boolean;
  /** Without tracking: takes the lookups that miss an object which is read on demand. */
  demand?: Demand;
}

/** More updates than this at once are cheaper to index and diagnose from scratch. */
const BULK_UPDATES = 5_000;

/** The snapshot that a source owns and keeps up to date. */
export class BaseSnapshot implements Snapshot {
  coverage: Coverage;
  now: number;
  serverVersion?: string;
  private readonly table = new ObjectTable();
  private readonly memo = new Memo();
  /** Takes the memo's place when reads are not tracked. */
  private readonly scratch?: ScratchMemo;
  private readonly demand?: Demand;
  private roundFocus?: Focus;
  private readonly deadlines = new Set<number>();

  constructor(objects: Iterable<KubeObject>, options: SnapshotOptions) {
    this.coverage = options.coverage ?? {};
    this.now = options.now;
    this.serverVersion = options.serverVersion;
    this.demand = options.demand;
    if (options.tracking === false) this.scratch = new ScratchMemo();
    for (const object of objects) this.table.set({ ref: refOf(object), object });
  }

  get focus(): Focus | undefined {
    if (!this.demand) return undefined;
    this.scratch?.noteProvisional();
    return this.roundFocus;
  }

  /** For the source itself: this is neither recorded as a read nor asks for one. */
  held(ref: ObjectRef): KubeObject | undefined {
    return this.table.get(ref);
  }

  /** Call before a question runs again: it keeps every derived value that missed nothing. */
  beginRound(focus?: Focus): void {
    this.roundFocus = focus;
    this.demand?.takeWanted();
    this.scratch?.dropProvisional();
  }

  get<K extends Kind>(kind: K, namespace: string | undefined, name: string): Lookup<ObjectOf<K>> {
    const ref = { kind, namespace, name };
    if (this.memo.isRecording) this.memo.noteRead(refKey(ref));
    const value = this.table.get(ref) as ObjectOf<K> | undefined;
    if (value) return { state: "present", value };
    const reason =
      this.whyUnread(kind, [{ namespace, name }]) ?? unseenReason(this.coverage, kind, namespace);
    return reason ? { state: "unseen", reason } : notFound(this, ref);
  }

  find<K extends Kind>(index: Index<K>, key: string, namespace?: string): Listing<ObjectOf<K>> {
    if (this.memo.isRecording)
      this.memo.noteRead(bucketRead(index, bucketKey(index, key, namespace)));
    const items = this.table.bucket(index, key, namespace) as readonly ObjectOf<K>[];
    this.scratch?.noteWork(items.length);
    const unread = this.demand?.isPartial(index.kind)
      ? this.whyUnread(index.kind, selectionsFor(index, key, namespace))
      : undefined;
    return { items, unseen: unread ?? unseenReason(this.coverage, index.kind, namespace) };
  }

  sizeHint<K extends Kind>(index: Index<K>, key: string, namespace?: string): number {
    const { demand } = this;
    // A search then keeps to the buckets that it has already asked for.
    const isUnread =
      demand?.isPartial(index.kind) &&
      !selectionsFor(index, key, namespace).every((each) => demand.hasRead(index.kind, each));
    return isUnread ? Number.MAX_SAFE_INTEGER : this.table.bucket(index, key, namespace).length;
  }

  hasPassed(time: number): boolean {
    if (time <= this.now) return true;
    this.deadlines.add(time);
    this.memo.noteRead(`clock#${time}`);
    return false;
  }

  derive<T>(key: string, compute: (snapshot: Snapshot) => T): T {
    return this.scratch
      ? this.scratch.derive(key, compute, this)
      : this.memo.derive(key, compute, this);
  }

  overlay(updates: readonly Update[]): Snapshot {
    return new Overlay(this, this.table, this.memo, updates, !this.scratch);
  }

  /** Returns whether anything that we keep may have changed. */
  update(updates: readonly Update[]): boolean {
    // What arrives on demand was seen by no derived value that outlasts its round.
    const isSupply = this.demand && updates.every(({ ref }) => !this.table.get(ref));
    if (isSupply || updates.length > BULK_UPDATES) {
      this.table.dropIndexes(new Set(updates.map(({ ref }) => ref.kind)));
      if (!isSupply) this.forgetAll();
      for (const update of updates) this.table.set(update);
      return updates.length > 0;
    }
    let changed = false;
    for (const update of updates) {
      const reads = this.table.readsChangedBy(update);
      if (reads.length === 0) continue;
      this.forget(reads);
      this.table.set(update);
      changed = true;
    }
    return changed;
  }

  setCoverage(coverage: Coverage, serverVersion = this.serverVersion): boolean {
    if (dequal(coverage, this.coverage) && serverVersion === this.serverVersion) return false;
    this.coverage = coverage;
    this.serverVersion = serverVersion;
    this.forgetAll();
    return true;
  }

  /** Returns whether a time that some derived value waited for has passed. */
  advanceClock(now: number): boolean {
    this.now = now;
    const passed = [...this.deadlines].filter((time) => time <= now);
    if (passed.length === 0) return false;
    for (const time of passed) this.deadlines.delete(time);
    this.forget(passed.map((time) => `clock#${time}`));
    return true;
  }

  forgetDerived(prefix: string): void {
    this.memo.dropStartingWith(prefix);
    this.scratch?.clear();
  }

  private whyUnread(kind: Kind, selections: readonly Selection[]): string | undefined {
    if (!this.demand?.ask(kind, selections)) return undefined;
    this.scratch?.noteProvisional();
    return NOT_READ_YET;
  }

  private forget(reads: readonly string[]): void {
    this.memo.invalidate(reads);
    this.scratch?.clear();
  }

  private forgetAll(): void {
    this.memo.clear();
    this.scratch?.clear();
  }
}

function selectionsFor(index: Index, key: string, namespace: string | undefined): Selection[] {
  const within = index.namespaced ? namespace : undefined;
  return (index.selections?.(key) ?? [{}]).map((each) => ({ namespace: within, ...each }));
}
