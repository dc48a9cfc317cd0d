import { flatMap } from "@/lib/shared/collections";
import { KINDS } from "./kinds";
import type { KubeObject } from "./objects";
import { flatMapWithProgress } from "./progress";
import { keyOf } from "./refs";
import type { Snapshot } from "./snapshot";

const AVERAGE_CHUNK = 64;

/** Decided by the name alone, so that adding or removing an object moves no other boundary. */
function endsChunk({ metadata: { name, namespace = "" } }: KubeObject): boolean {
  let hash = namespace.charCodeAt(namespace.length - 1) || 0;
  for (let index = 0; index < name.length; index++)
    hash = Math.imul(hash ^ name.charCodeAt(index), 16_777_619);
  return (hash >>> 8) % AVERAGE_CHUNK === 0;
}

/** By their first object. Comparing references is far quicker than reading every name again. */
const knownChunks = new WeakMap<KubeObject, KubeObject[]>();

function chunkAt<O extends KubeObject>(items: readonly O[], start: number): O[] {
  const first = items[start] as O;
  const known = knownChunks.get(first);
  if (known?.every((object, at) => object === items[start + at])) return known as O[];
  let last = start;
  while (last < items.length && !endsChunk(items[last] as O)) last++;
  const chunk = items.slice(start, last + 1);
  if (last < items.length) knownChunks.set(first, chunk);
  return chunk;
}

function chunksOf<O extends KubeObject>(items: readonly O[]): O[][] {
  const chunks: O[][] = [];
  for (let start = 0; start < items.length;) {
    const chunk = chunkAt(items, start);
    chunks.push(chunk);
    start += chunk.length;
  }
  return chunks;
}

/**
 * `items.flatMap(each)` for all the objects of one kind, cached in chunks of neighbours, so that a
 * change costs one chunk and not a pass over the cluster. `each` must look its object up: that read
 * notices an edit or a deletion, and a chunk's key notices an addition.
 */
export function flatMapInChunks<O extends KubeObject, T>(
  snapshot: Snapshot,
  id: string,
  items: readonly O[],
  each: (snapshot: Snapshot, object: O) => readonly T[],
): T[] {
  const step = `Checking ${items[0] && KINDS[items[0].kind].plural}`;
  return flatMapWithProgress(snapshot, step, chunksOf(items), (chunk) => {
    const key = `${id}|${keyOf(chunk[0] as O)}|${keyOf(chunk.at(-1) as O)}|${chunk.length}`;
    return snapshot.derive(key, (view) => flatMap(chunk, (object) => each(view, object)));
  });
}
