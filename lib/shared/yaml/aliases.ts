/** A dump nests about 15 deep. */
export const MAX_DEPTH = 100;

/** The API server takes no request that is larger. */
export const MAX_OBJECT_BYTES = 3 * 1024 * 1024;

/** What js-yaml shows a listener. */
export interface ParserState {
  input: string;
  position: number;
  result: unknown;
  /** Null for an alias. */
  kind: string | null;
}

interface Size {
  /** About what it takes as JSON. */
  bytes: number;
  depth: number;
}

/**
 * Counts what aliases add to each document while js-yaml reads it, and without expanding them: the
 * parser shares an aliased value.
 */
export class AliasMeter {
  private readonly sizes = new Map<object, Size>();
  private added = 0;
  private isLeaf = false;

  constructor(private readonly refuse: (limit: "depth" | "bytes") => never) {}

  /** An alias is counted at once, since the parser itself expands one that is used as a key. */
  note(event: string, { kind, result }: ParserState): void {
    const isAlias = event === "close" && this.isLeaf && kind === null && result !== null;
    this.isLeaf = event === "open";
    if (isAlias && (this.added += this.sizeOf(result, 0).bytes) > MAX_OBJECT_BYTES)
      this.refuse("bytes");
  }

  /** The bytes that aliases added to the document that has just ended. */
  finish(document: unknown): number {
    const { added } = this;
    if (added === 0) return 0;
    // An anchor that contains itself was measured before it was whole.
    this.sizes.clear();
    this.sizeOf(document, 0);
    this.sizes.clear();
    this.added = 0;
    return added;
  }

  private sizeOf(value: unknown, level: number): Size {
    if (typeof value !== "object" || value === null)
      return { bytes: String(value).length + 3, depth: 0 };
    const known = this.sizes.get(value);
    if (level + (known?.depth ?? 0) > MAX_DEPTH) this.refuse("depth");
    if (known) return known;
    const total = { bytes: 3, depth: 1 };
    for (const [key, inner] of Object.entries(value)) {
      const { bytes, depth } = this.sizeOf(inner, level + 1);
      total.bytes += bytes + (Array.isArray(value) ? 0 : key.length + 3);
      total.depth = Math.max(total.depth, depth + 1);
    }
    this.sizes.set(value, total);
    return total;
  }
}
