interface Entry {
  value: unknown;
  reads: string[];
  serial: number;
}

/** Cached derived values, with the reads behind each, so that a change drops only what it affects. */
export class Memo {
  private readonly entries = new Map<string, Entry>();
  /** Most reads have one reader, and a Set for each would take more memory than the objects. */
  private readonly readers = new Map<string, string | Set<string>>();
  private currentReads: Set<string> | undefined;
  /** Counts computed entries, so that an overlay can tell which ones it has checked. */
  serial = 0;

  get isRecording(): boolean {
    return this.currentReads !== undefined;
  }

  noteRead(key: string): void {
    this.currentReads?.add(key);
  }

  peek(key: string): Entry | undefined {
    return this.entries.get(key);
  }

  derive<S, T>(key: string, compute: (source: S) => T, source: S): T {
    this.noteRead(key);
    const cached = this.entries.get(key);
    if (cached) return cached.value as T;

    const outerReads = this.currentReads;
    const reads = (this.currentReads = new Set<string>());
    try {
      const value = compute(source);
      this.entries.set(key, { value, reads: [...reads], serial: ++this.serial });
      for (const read of reads) {
        const readers = this.readers.get(read);
        if (typeof readers === "object") readers.add(key);
        else this.readers.set(read, readers === undefined ? key : new Set([readers, key]));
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
      const readers = this.readers.get(key) ?? NO_READS;
      for (const reader of typeof readers === "string" ? [readers] : readers) affected.add(reader);
    }
    return affected;
  }

  invalidate(reads: Iterable<string>): void {
    for (const key of this.affectedBy(reads)) {
      for (const read of this.entries.get(key)?.reads ?? NO_READS) {
        const readers = this.readers.get(read);
        if (typeof readers === "object") readers.delete(key);
        if (typeof readers === "string" || readers?.size === 0) this.readers.delete(read);
      }
      this.entries.delete(key);
    }
  }

  keysStartingWith(prefix: string): string[] {
    return [...this.entries.keys()].filter((key) => key.startsWith(prefix));
  }

  clear(): void {
    this.entries.clear();
    this.readers.clear();
  }
}

const NO_READS: string[] = [];
