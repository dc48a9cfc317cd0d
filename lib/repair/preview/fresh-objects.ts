import pLimit from "p-limit";
import type { RawObject } from "@/lib/snapshot/objects";
import { refKey, type ObjectRef } from "@/lib/snapshot/refs";
import type { Writer } from "@/lib/sources/types";

export const REQUESTS_AT_ONCE = 8;

/** Objects just read from the API server, of which the cache may hold older versions. */
export class FreshObjects {
  readonly objects = new Map<string, { ref: ObjectRef; raw?: RawObject }>();

  constructor(readonly writer: Writer) {}

  /** Returns whether any of them had not been read yet. */
  async read(refs: readonly ObjectRef[]): Promise<boolean> {
    const unread = refs.filter((ref) => !this.objects.has(refKey(ref)));
    await pLimit(REQUESTS_AT_ONCE).map(unread, async (ref) => {
      this.objects.set(refKey(ref), { ref, raw: await this.writer.read(ref) });
    });
    return unread.length > 0;
  }

  get(ref: ObjectRef): RawObject | undefined {
    return this.objects.get(refKey(ref))?.raw;
  }
}
