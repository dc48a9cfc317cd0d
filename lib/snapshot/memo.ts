interface Entry {
  value: unknown;
  reads: string[];
  serial: number;
}

/** Cached derived values, with the reads behind each, so that a change drops only what it affects. */
export class Memo {
  private readonly entries = new Map<string, Entry>();
  private readonly readers = new Map<string, Set<string>>();
  private currentReads: Set<string> | undefined;
  /** Counts computed entries, so that an overlay can tell which ones it has checked. */
  serial = 0;

  /** Without tracking, values are cached but cannot be invalidated one by one. */
  constructor(readonly tracking: boolean) {}

  noteRead(key: string): void {
    this.currentReads?.add(key);
  }

  peek(key: string): Entry | undefined {
    return this.entries.get(key);
  }

  derive<T>(key: string, compute: () => T): T {
    this.noteRead(key);
    const cached = this.entries.get(key);
    if (cached) return cached.value as T;

    const outerReads = this.currentReads;
    const reads = (this.currentReads = this.tracking ? new Set<string>() : undefined);
    try {
      const value = compute();
      this.entries.set(key, { value, reads: reads ? [...reads] : NO_READS, serial: ++this.serial });
      for (const read of reads ?? NO_READS) {
        this.readers.set(read, (this.readers.get(read) ?? new Set<string>()).add(key));
      }
      return value;
    } finally {
      this.currentReads = outerReads;
    }
  }

  /** The entries that depend, directly or not, on any of these reads. */
  affectedBy(reads: Iterable<string>): Set<string> {
    const affected = new Set(reads);
    // A Set's iterator also visits what is added meanwhile.
    for (const key of affected) {
      for (const reader of this.readers.get(key) ?? NO_READS) affected.add(reader);
    }
    return affected;
  }

  invalidate(reads: Iterable<string>): void {
    if (!this.tracking) return this.clear();
    for (const key of this.affectedBy(reads)) {
      for (const read of this.entries.get(key)?.reads ?? NO_READS) {
        const readers = this.readers.get(read);
        readers?.delete(key);
        if (readers?.size === 0) this.readers.delete(read);
      }
      this.entries.delete(key);
    }
  }

  clear(): void {
    this.entries.clear();
    this.readers.clear();
  }
}

const NO_READS: string[] = [];
