import type { Kind } from "@/lib/snapshot/kinds";
import { positionIn } from "@/lib/snapshot/object-table";
import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";

const MOST_CANDIDATES = 300;

/**
 * Where to look for a near miss: the whole namespace, or in a crowded one the objects that sort next
 * to the name. Comparing every missing name with every other would take quadratic time.
 */
export function candidatesNear<K extends Kind>(
  snapshot: Snapshot,
  kind: K,
  namespace: string,
  name: string,
): readonly ObjectOf<K>[] {
  const { items } = listAll(snapshot, kind, namespace);
  const position = positionIn(items, { metadata: { namespace, name } } as KubeObject);
  const start = Math.max(
    0,
    Math.min(position - MOST_CANDIDATES / 2, items.length - MOST_CANDIDATES),
  );
  return items.slice(start, start + MOST_CANDIDATES);
}
