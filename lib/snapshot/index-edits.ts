import { append } from "@/lib/shared/collections";
import { bucketsOf, byName, positionIn } from "./object-table";
import type { KubeObject } from "./objects";
import type { Index } from "./snapshot";

/** Up to this many edits, splicing a copy is quicker than sorting it. */
const MOST_SPLICES = 100;

/** What an overlay takes out of each bucket of an index, and puts into it. */
export class IndexEdits {
  private readonly removed = new Map<string, KubeObject[]>();
  private readonly added = new Map<string, KubeObject[]>();
  /** Made when first read. */
  private readonly results = new Map<string, KubeObject[]>();

  constructor(private readonly index: Index) {}

  replace(old: KubeObject | undefined, object: KubeObject | undefined): void {
    if (old) for (const key of bucketsOf(this.index, old)) append(this.removed, key, old);
    if (object) for (const key of bucketsOf(this.index, object)) append(this.added, key, object);
  }

  /** Gives `bucket` itself if nothing in it changes. */
  appliedTo(key: string, bucket: readonly KubeObject[]): readonly KubeObject[] {
    const [removed, added] = [this.removed.get(key), this.added.get(key)];
    if (!removed && !added) return bucket;
    // The usual case in an index by host or name, which then needs no copy.
    if (bucket.length === (removed?.length ?? 0) && added?.length === 1) return added;
    let result = this.results.get(key);
    if (!result) this.results.set(key, (result = edited(bucket, removed, added)));
    return result;
  }
}

function edited(
  bucket: readonly KubeObject[],
  removed: readonly KubeObject[] = [],
  added: readonly KubeObject[] = [],
): KubeObject[] {
  if (removed.length + added.length > MOST_SPLICES) {
    const gone = new Set(removed);
    return [...bucket.filter((object) => !gone.has(object)), ...added].sort(byName);
  }
  const copy = [...bucket];
  for (const object of removed) copy.splice(positionIn(copy, object), 1);
  for (const object of added) copy.splice(positionIn(copy, object), 0, object);
  return copy;
}
