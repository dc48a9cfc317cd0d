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

function chunksOf<O extends KubeObject>(items: readonly O[]): O[][] {
  const chunks: O[][] = [];
  let start = 0;
  items.forEach((last, index) => {
    if (index < items.length - 1 && !endsChunk(last)) return;
    chunks.push(items.slice(start, index + 1));
    start = index + 1;
  });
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
