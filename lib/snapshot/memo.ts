/**
 * The key of a derived value, or the hash that stands for an object, a bucket or a time. Their own
 * keys would take half as much memory as the objects. Two with one hash only drop a value too many.
 */
export type Read = string | number;

interface Entry {
  key: string;
  value: unknown;
  reads: Read[];
  serial: number;
}

/** Most reads have a reader or two, and a Set for each would take more memory than the objects. */
type Readers = string | string[] | Set<string>;

const MOST_LISTED_READERS = 8;

/** FNV-1a, cut to what V8 stores without allocating. */
function readOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash >> 1;
}

/** Cached derived values, with the reads behind each, so that a change drops only what it affects. */
export class Memo {
  private readonly entries = new Map<Read, Entry>();
  private readonly readers = new Map<Read, Readers>();
  private currentReads: Set<Read> | undefined;
  /** Counts computed entries, so that an overlay can tell which ones it has checked. */
  serial = 0;

  get isRecording(): boolean {
    return this.currentReads !== undefined;
  }

  /** Of anything but a derived value. */
  noteRead(key: string): void {
    this.currentReads?.add(readOf(key));
  }

  peek(read: Read): Entry | undefined {
    return this.entries.get(read);
  }

  derive<S, T>(key: string, compute: (source: S) => T, source: S): T {
    const cached = this.entries.get(key);
    // The entry's own copy of the key, so that only one is kept.
    this.currentReads?.add(cached?.key ?? key);
    if (cached) return cached.value as T;

    const outerReads = this.currentReads;
    const reads = (this.currentReads = new Set<Read>());
    try {
      const value = compute(source);
      this.entries.set(key, { key, value, reads: [...reads], serial: ++this.serial });
      for (const read of reads) this.readers.set(read, withReader(this.readers.get(read), key));
      return value;
    } finally {
      this.currentReads = outerReads;
    }
  }

  /** What `noteRead` was given under these keys, and the entries that depend on it, directly or not. */
  affectedBy(keys: readonly string[]): Set<Read> {
    return this.withDependents(keys.map(readOf));
  }

  invalidate(keys: readonly string[]): void {
    this.drop(this.affectedBy(keys));
  }

  dropStartingWith(prefix: string): void {
    this.drop(
      this.withDependents([...this.entries.keys()].filter((key) => String(key).startsWith(prefix))),
    );
  }

  clear(): void {
    this.entries.clear();
    this.readers.clear();
  }

  private withDependents(reads: readonly Read[]): Set<Read> {
    const affected = new Set(reads);
    // A Set's iterator also visits what is added meanwhile.
    for (const read of affected) {
      const readers = this.readers.get(read) ?? [];
      for (const reader of typeof readers === "string" ? [readers] : readers) affected.add(reader);
    }
    return affected;
  }

  private drop(affected: Iterable<Read>): void {
    for (const each of affected) {
      const entry = this.entries.get(each);
      if (!entry) continue;
      for (const read of entry.reads) {
        const left = withoutReader(this.readers.get(read), entry.key);
        if (left) this.readers.set(read, left);
        else this.readers.delete(read);
      }
      this.entries.delete(each);
    }
  }
}

function withReader(readers: Readers | undefined, key: string): Readers {
  if (readers === undefined) return key;
  if (typeof readers === "string") return [readers, key];
  if (readers instanceof Set) return readers.add(key);
  return readers.length < MOST_LISTED_READERS ? readers.concat(key) : new Set(readers).add(key);
}

function withoutReader(readers: Readers | undefined, key: string): Readers | undefined {
  if (readers instanceof Set) {
    readers.delete(key);
    return readers.size > 0 ? readers : undefined;
  }
  if (!Array.isArray(readers)) return undefined;
  const left = readers.filter((reader) => reader !== key);
  return left.length > 1 ? left : left[0];
}
