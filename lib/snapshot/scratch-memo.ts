/** About what one scavenge of V8's young generation spans, so that these values die in it. */
const MOST_RECENT = 500;
/** A value that read more objects and values than this is kept, or its cost would recur. */
const CHEAP_WORK = 40;

interface Entry {
  value: unknown;
  /** It rests on a lookup that missed an unread object. */
  isProvisional: boolean;
}

/**
 * Derived values for a one-time diagnosis. Most serve one subject and are never asked for again,
 * and holding on to them costs more than computing one twice.
 */
export class ScratchMemo {
  private readonly kept = new Map<string, Entry>();
  private recent = new Map<string, Entry>();
  private work = 0;
  private provisionalReads = 0;

  /** The values being computed last only until `dropProvisional`. */
  noteProvisional(): void {
    this.provisionalReads++;
  }

  noteWork(objects: number): void {
    this.work += objects;
  }

  derive<S, T>(key: string, compute: (source: S) => T, source: S): T {
    const started = ++this.work;
    const cached = this.recent.get(key) ?? this.kept.get(key);
    if (cached?.isProvisional) this.noteProvisional();
    if (cached) return cached.value as T;

    const provisionalBefore = this.provisionalReads;
    const value = compute(source);
    if (this.recent.size >= MOST_RECENT) this.recent = new Map();
    const holder = this.work - started > CHEAP_WORK ? this.kept : this.recent;
    holder.set(key, { value, isProvisional: this.provisionalReads > provisionalBefore });
    return value;
  }

  dropProvisional(): void {
    for (const holder of [this.kept, this.recent])
      for (const [key, { isProvisional }] of holder) if (isProvisional) holder.delete(key);
  }

  clear(): void {
    this.kept.clear();
    this.recent.clear();
  }
}
