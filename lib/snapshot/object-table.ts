import { dequal } from "dequal";
import { append, flatMap } from "@/lib/shared/collections";
import { compareText } from "@/lib/shared/text";
import type { Kind } from "./kinds";
import type { KubeObject } from "./objects";
import { namespaceOf, refKey, type ObjectRef } from "./refs";
import type { Index, Update } from "./snapshot";

const NONE: readonly KubeObject[] = [];

export function bucketKey(index: Index, key: string, namespace: string | undefined): string {
  return index.namespaced ? `${namespace}/${key}` : key;
}

export function bucketRead(index: Index, bucket: string): string {
  return `${index.id}#${bucket}`;
}

function keysOf(index: Index, object: KubeObject): readonly string[] {
  const keys = index.keys(object);
  return keys.length > 1 ? [...new Set(keys)] : keys;
}

export function bucketsOf(index: Index, object: KubeObject | undefined): string[] {
  return object
    ? keysOf(index, object).map((key) => bucketKey(index, key, namespaceOf(object)))
    : [];
}

export function byName(a: KubeObject, b: KubeObject): number {
  return (
    compareText(namespaceOf(a), namespaceOf(b)) || compareText(a.metadata.name, b.metadata.name)
  );
}

/** By namespace, then by key. Joining the two into one string costs more than the lookup itself. */
type TwoLevel<T> = Map<string, Map<string, T>>;

function levelOf<K, T>(outer: Map<K, Map<string, T>>, key: K): Map<string, T> {
  let inner = outer.get(key);
  if (!inner) outer.set(key, (inner = new Map<string, T>()));
  return inner;
}

function removeFrom<T>(levels: TwoLevel<T>, namespace: string, key: string): void {
  const inner = levels.get(namespace);
  inner?.delete(key);
  if (inner?.size === 0) levels.delete(namespace);
}

function scopeIn(index: Index, namespace: string | undefined): string {
  return index.namespaced ? (namespace ?? "") : "";
}

/** Objects by name, and indexes that are built on first use and then kept up to date. */
export class ObjectTable {
  private readonly objects = new Map<Kind, TwoLevel<KubeObject>>();
  private readonly indexes = new Map<string, { index: Index; buckets: TwoLevel<KubeObject[]> }>();
  /** Shared by the indexes that are built before the next change. */
  private readonly sorted = new Map<Kind, KubeObject[]>();

  get indexCount(): number {
    return this.indexes.size;
  }

  get({ kind, namespace = "", name }: ObjectRef): KubeObject | undefined {
    return this.objects.get(kind)?.get(namespace)?.get(name);
  }

  bucket(index: Index, key: string, namespace: string | undefined): readonly KubeObject[] {
    const buckets = this.indexes.get(index.id)?.buckets ?? this.build(index);
    return buckets.get(scopeIn(index, namespace))?.get(key) ?? NONE;
  }

  /** The reads that this update would answer differently. */
  readsChangedBy({ ref, object }: Update): string[] {
    const old = this.get(ref);
    if (dequal(old, object)) return [];
    const onlyStatus = old && object && dequal({ ...old, status: 0 }, { ...object, status: 0 });
    const reads = [refKey(ref)];
    for (const { index } of this.indexes.values()) {
      if (index.kind !== ref.kind || (index.ignoresStatus && onlyStatus)) continue;
      for (const bucket of [...bucketsOf(index, old), ...bucketsOf(index, object)])
        reads.push(bucketRead(index, bucket));
    }
    return reads;
  }

  set({ ref, object }: Update): void {
    const { kind, namespace = "", name } = ref;
    const old = this.get(ref);
    const ofKind = levelOf(this.objects, kind);
    if (object) levelOf(ofKind, namespace).set(name, object);
    else removeFrom(ofKind, namespace, name);
    this.sorted.delete(kind);

    for (const { index, buckets } of this.indexes.values()) {
      if (index.kind !== kind) continue;
      const scope = scopeIn(index, namespace);
      for (const key of old ? keysOf(index, old) : []) {
        const bucket = buckets.get(scope)?.get(key);
        if (bucket && old) bucket.splice(positionIn(bucket, old), 1);
        if (bucket?.length === 0) removeFrom(buckets, scope, key);
      }
      for (const key of object ? keysOf(index, object) : []) {
        const bucket = buckets.get(scope)?.get(key) ?? [];
        if (object) bucket.splice(positionIn(bucket, object), 0, object);
        levelOf(buckets, scope).set(key, bucket);
      }
    }
  }

  /** Rebuilding beats splicing when a whole list arrives at once. */
  dropIndexes(kinds: ReadonlySet<Kind>): void {
    for (const [id, { index }] of this.indexes) if (kinds.has(index.kind)) this.indexes.delete(id);
  }

  private sortedByName(kind: Kind): KubeObject[] {
    const valuesByKey = <T>(map: Map<string, T> | undefined): T[] =>
      [...(map?.keys() ?? [])].sort().map((key) => map?.get(key) as T);
    return flatMap(valuesByKey(this.objects.get(kind)), valuesByKey);
  }

  private build(index: Index): TwoLevel<KubeObject[]> {
    const sorted = this.sorted.get(index.kind) ?? this.sortedByName(index.kind);
    this.sorted.set(index.kind, sorted);

    const buckets: TwoLevel<KubeObject[]> = new Map();
    for (const object of sorted) {
      for (const key of keysOf(index, object))
        append(levelOf(buckets, scopeIn(index, object.metadata.namespace)), key, object);
    }
    this.indexes.set(index.id, { index, buckets });
    return buckets;
  }
}

export function positionIn(sorted: readonly KubeObject[], object: KubeObject): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (byName(sorted[middle] as KubeObject, object) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
