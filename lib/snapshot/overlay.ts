import { append } from "@/lib/shared/collections";
import type { Coverage } from "./coverage";
import type { Kind } from "./kinds";
import type { Memo } from "./memo";
import { bucketKey, bucketsOf, byName, type ObjectTable } from "./object-table";
import type { KubeObject, ObjectOf } from "./objects";
import { keyOf, refKey } from "./refs";
import type { Index, Listing, Lookup, Snapshot, Update } from "./snapshot";

/** A snapshot with a few objects changed. It reuses every derived value that they do not affect. */
export class Overlay implements Snapshot {
  readonly coverage: Coverage;
  readonly now: number;
  readonly serverVersion?: string;
  private readonly updates: Map<string, Update>;
  private affected = new Set<string>();
  private checkedSerial = 0;
  private readonly values = new Map<string, unknown>();
  private readonly changedBuckets = new Map<string, Map<string, KubeObject[]>>();

  constructor(
    private readonly base: Snapshot,
    private readonly table: ObjectTable,
    private readonly memo: Memo,
    updates: readonly Update[],
  ) {
    this.coverage = base.coverage;
    this.now = base.now;
    this.serverVersion = base.serverVersion;
    this.updates = new Map(updates.map((update) => [refKey(update.ref), update]));
  }

  get<K extends Kind>(kind: K, namespace: string | undefined, name: string): Lookup<ObjectOf<K>> {
    const update = this.updates.get(refKey({ kind, namespace, name }));
    if (!update) return this.base.get(kind, namespace, name);
    return update.object
      ? { state: "present", value: update.object as ObjectOf<K> }
      : { state: "absent" };
  }

  find<K extends Kind>(index: Index<K>, key: string, namespace?: string): Listing<ObjectOf<K>> {
    const listing = this.base.find(index, key, namespace);
    const changed = this.bucketsChangedIn(index).get(bucketKey(index, key, namespace));
    return changed ? { ...listing, items: changed as ObjectOf<K>[] } : listing;
  }

  sizeHint<K extends Kind>(index: Index<K>, key: string, namespace?: string): number {
    return this.table.bucket(index, bucketKey(index, key, namespace)).length;
  }

  hasPassed(time: number): boolean {
    return this.base.hasPassed(time);
  }

  derive<T>(key: string, compute: (snapshot: Snapshot) => T): T {
    if (this.values.has(key)) return this.values.get(key) as T;
    if (this.inherits(key)) return this.base.derive(key, compute);
    const value = compute(this);
    this.values.set(key, value);
    return value;
  }

  /** Whether the base holds this value and no update touches what it read. */
  private inherits(key: string): boolean {
    const inherited = this.memo.tracking ? this.memo.peek(key) : undefined;
    if (!inherited) return false;
    if (inherited.serial > this.checkedSerial) {
      const reads = [...this.updates.values()].flatMap((update) =>
        this.table.readsChangedBy(update),
      );
      this.affected = this.memo.affectedBy(reads);
      this.checkedSerial = this.memo.serial;
    }
    return !this.affected.has(key);
  }

  overlay(updates: readonly Update[]): Snapshot {
    return new Overlay(this.base, this.table, this.memo, [...this.updates.values(), ...updates]);
  }

  private bucketsChangedIn(index: Index): Map<string, KubeObject[]> {
    const known = this.changedBuckets.get(index.id);
    if (known) return known;

    const buckets = new Map<string, KubeObject[]>();
    for (const { ref, object } of this.updates.values()) {
      if (ref.kind !== index.kind) continue;
      for (const key of bucketsOf(index, this.table.get(ref)))
        buckets.set(key, buckets.get(key) ?? []);
      if (object) for (const key of bucketsOf(index, object)) append(buckets, key, object);
    }
    for (const [key, added] of buckets) {
      const untouched = this.table
        .bucket(index, key)
        .filter((object) => !this.updates.has(keyOf(object)));
      buckets.set(key, [...untouched, ...added].sort(byName));
    }
    this.changedBuckets.set(index.id, buckets);
    return buckets;
  }
}
