import { append } from "@/lib/shared/collections";
import { unseenReason, type Coverage } from "./coverage";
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
  private readonly affected: Set<string>;
  private readonly checkedSerial: number;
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
    this.affected = memo.affectedBy(
      [...this.updates.values()].flatMap((update) => table.readsChangedBy(update)),
    );
    this.checkedSerial = memo.tracking ? memo.serial : 0;
  }

  get<K extends Kind>(kind: K, namespace: string | undefined, name: string): Lookup<ObjectOf<K>> {
    const update = this.updates.get(refKey({ kind, namespace, name }));
    if (!update) return this.base.get(kind, namespace, name);
    return update.object
      ? { state: "present", value: update.object as ObjectOf<K> }
      : { state: "absent" };
  }

  find<K extends Kind>(index: Index<K>, key: string, namespace?: string): Listing<ObjectOf<K>> {
    const bucket = bucketKey(index, key, namespace);
    const items = this.bucketsChangedIn(index).get(bucket) ?? this.table.bucket(index, bucket);
    return {
      items: items as readonly ObjectOf<K>[],
      unseen: unseenReason(this.coverage, index.kind, namespace),
    };
  }

  sizeHint<K extends Kind>(index: Index<K>, key: string, namespace?: string): number {
    return this.table.bucket(index, bucketKey(index, key, namespace)).length;
  }

  hasPassed(time: number): boolean {
    return time <= this.now;
  }

  derive<T>(key: string, compute: (snapshot: Snapshot) => T): T {
    const inherited = this.memo.peek(key);
    if (inherited && inherited.serial <= this.checkedSerial && !this.affected.has(key))
      return inherited.value as T;
    if (!this.values.has(key)) this.values.set(key, compute(this));
    return this.values.get(key) as T;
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
