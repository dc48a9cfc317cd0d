import { unseenReason, type Coverage } from "./coverage";
import { NOT_READ_YET } from "./demand";
import { IndexEdits } from "./index-edits";
import type { Kind } from "./kinds";
import type { Memo, Read } from "./memo";
import { bucketKey, type ObjectTable } from "./object-table";
import type { ObjectOf } from "./objects";
import { refKey, type ObjectRef } from "./refs";
import { ScratchMemo } from "./scratch-memo";
import type { Focus, Index, Listing, Lookup, Snapshot, Update } from "./snapshot";
import { notFound } from "./unapplied";

/** A snapshot with a few objects changed. It reuses every derived value that they do not affect. */
export class Overlay implements Snapshot {
  readonly coverage: Coverage;
  readonly now: number;
  readonly serverVersion?: string;
  private readonly updates: Map<string, Update>;
  private readonly kinds: Set<Kind>;
  private affected = new Set<Read>();
  private readonly untouched = new Set<Read>();
  private checkedSerial = 0;
  private checkedIndexes?: number;
  private readonly values = new Map<string, unknown>();
  /** Over a base that records no reads, nothing is inherited, so `values` would hold it all. */
  private readonly scratch?: ScratchMemo;
  private readonly edits = new Map<string, IndexEdits>();

  constructor(
    private readonly base: Snapshot,
    private readonly table: ObjectTable,
    private readonly memo: Memo,
    updates: readonly Update[],
    tracking: boolean,
  ) {
    if (!tracking) this.scratch = new ScratchMemo();
    this.coverage = base.coverage;
    this.now = base.now;
    this.serverVersion = base.serverVersion;
    this.updates = new Map(updates.map((update) => [refKey(update.ref), update]));
    this.kinds = new Set(updates.map(({ ref }) => ref.kind));
  }

  get focus(): Focus | undefined {
    return this.base.focus;
  }

  get overlaid(): ObjectRef[] {
    return [...this.updates.values()].map(({ ref }) => ref);
  }

  get<K extends Kind>(kind: K, namespace: string | undefined, name: string): Lookup<ObjectOf<K>> {
    const ref = { kind, namespace, name };
    const update = this.kinds.has(kind) ? this.updates.get(refKey(ref)) : undefined;
    if (!update) {
      const found = this.base.get(kind, namespace, name);
      return found.state === "present" ||
        (found.state === "unseen" && found.reason === NOT_READ_YET) ||
        unseenReason(this.coverage, kind, namespace)
        ? found
        : notFound(this, ref);
    }
    return update.object
      ? { state: "present", value: update.object as ObjectOf<K> }
      : { state: "absent" };
  }

  find<K extends Kind>(index: Index<K>, key: string, namespace?: string): Listing<ObjectOf<K>> {
    const listing = this.base.find(index, key, namespace);
    const items = this.kinds.has(index.kind)
      ? this.editsTo(index).appliedTo(bucketKey(index, key, namespace), listing.items)
      : listing.items;
    this.scratch?.noteWork(items.length);
    return items === listing.items ? listing : { ...listing, items: items as ObjectOf<K>[] };
  }

  sizeHint<K extends Kind>(index: Index<K>, key: string, namespace?: string): number {
    return this.base.sizeHint(index, key, namespace);
  }

  hasPassed(time: number): boolean {
    return this.base.hasPassed(time);
  }

  derive<T>(key: string, compute: (snapshot: Snapshot) => T): T {
    if (this.scratch) return this.scratch.derive(key, compute, this);
    const known = this.values.get(key);
    if (known !== undefined || this.values.has(key)) return known as T;
    if (this.inherits(key)) return this.base.derive(key, compute);
    const value = compute(this);
    this.values.set(key, value);
    return value;
  }

  /** Whether the base holds this value and no update touches what it read. */
  private inherits(key: string): boolean {
    if (!this.memo.peek(key)) return false;
    // Each new index gives the updates more reads to change.
    if (this.checkedIndexes !== this.table.indexCount) {
      const reads = [...this.updates.values()].flatMap((update) =>
        this.table.readsChangedBy(update),
      );
      this.affected = this.memo.affectedBy(reads);
      this.checkedSerial = this.memo.serial;
      this.checkedIndexes = this.table.indexCount;
    }
    return !this.isAffected(key);
  }

  /** A value that the base has computed since the last check is affected only through its own reads. */
  private isAffected(read: Read): boolean {
    if (this.affected.has(read)) return true;
    const entry = this.memo.peek(read);
    if (!entry || entry.serial <= this.checkedSerial || this.untouched.has(read)) return false;
    const isAffected = entry.reads.some((inner) => this.isAffected(inner));
    (isAffected ? this.affected : this.untouched).add(read);
    return isAffected;
  }

  overlay(updates: readonly Update[]): Snapshot {
    return this.base.overlay([...this.updates.values(), ...updates]);
  }

  private editsTo(index: Index): IndexEdits {
    const known = this.edits.get(index.id);
    if (known) return known;

    const edits = new IndexEdits(index);
    for (const { ref, object } of this.updates.values())
      if (ref.kind === index.kind) edits.replace(this.table.get(ref), object);
    this.edits.set(index.id, edits);
    return edits;
  }
}
