import { dequal } from "dequal";
import { append } from "@/lib/shared/collections";
import { compareText } from "@/lib/shared/text";
import type { Kind } from "./kinds";
import type { KubeObject } from "./objects";
import { nameOf, namespaceOf, qualifiedName, refKey, type ObjectRef } from "./refs";
import type { Index, Update } from "./snapshot";

const NONE: readonly KubeObject[] = [];

export function bucketKey(index: Index, key: string, namespace: string | undefined): string {
  return index.namespaced ? `${namespace}/${key}` : key;
}

export function bucketRead(index: Index, bucket: string): string {
  return `${index.id}#${bucket}`;
}

export function bucketsOf(index: Index, object: KubeObject | undefined): string[] {
  if (!object) return [];
  const keys = index.keys(object).map((key) => bucketKey(index, key, namespaceOf(object)));
  return keys.length > 1 ? [...new Set(keys)] : keys;
}

export function byName(a: KubeObject, b: KubeObject): number {
  return (
    compareText(namespaceOf(a), namespaceOf(b)) || compareText(a.metadata.name, b.metadata.name)
  );
}

/** Objects by name, and indexes that are built on first use and then kept up to date. */
export class ObjectTable {
  private readonly objects = new Map<Kind, Map<string, KubeObject>>();
  private readonly indexes = new Map<
    string,
    { index: Index; buckets: Map<string, KubeObject[]> }
  >();

  get(ref: ObjectRef): KubeObject | undefined {
    return this.objects.get(ref.kind)?.get(qualifiedName(ref));
  }

  bucket(index: Index, key: string): readonly KubeObject[] {
    let built = this.indexes.get(index.id);
    if (!built) {
      built = { index, buckets: new Map() };
      for (const object of [...(this.objects.get(index.kind)?.values() ?? [])].sort(byName)) {
        for (const bucket of bucketsOf(index, object)) append(built.buckets, bucket, object);
      }
      this.indexes.set(index.id, built);
    }
    return built.buckets.get(key) ?? NONE;
  }

  /** The reads that this update would answer differently. */
  readsChangedBy({ ref, object }: Update): string[] {
    const old = this.get(ref);
    if (dequal(old, object)) return [];
    const reads = [refKey(ref)];
    for (const { index } of this.indexes.values()) {
      if (index.kind !== ref.kind) continue;
      if (
        index.ignoresStatus &&
        old &&
        object &&
        dequal({ ...old, status: 0 }, { ...object, status: 0 })
      )
        continue;
      for (const bucket of [...bucketsOf(index, old), ...bucketsOf(index, object)])
        reads.push(bucketRead(index, bucket));
    }
    return reads;
  }

  set({ ref, object }: Update): void {
    const old = this.get(ref);
    const named = this.objects.get(ref.kind) ?? new Map<string, KubeObject>();
    this.objects.set(ref.kind, named);
    if (object) named.set(nameOf(object), object);
    else named.delete(qualifiedName(ref));

    for (const { index, buckets } of this.indexes.values()) {
      if (index.kind !== ref.kind) continue;
      for (const key of bucketsOf(index, old)) {
        const bucket = buckets.get(key);
        if (bucket && old) bucket.splice(positionIn(bucket, old), 1);
        if (bucket?.length === 0) buckets.delete(key);
      }
      for (const key of bucketsOf(index, object)) {
        const bucket = buckets.get(key) ?? [];
        if (object) bucket.splice(positionIn(bucket, object), 0, object);
        buckets.set(key, bucket);
      }
    }
  }

  /** Rebuilding beats splicing when a whole list arrives at once. */
  dropIndexes(): void {
    this.indexes.clear();
  }
}

function positionIn(sorted: readonly KubeObject[], object: KubeObject): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (byName(sorted[middle] as KubeObject, object) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
