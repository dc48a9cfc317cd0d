import { perString } from "./collections";

/** Enough for many hosts, so that what they all repeat is seldom made again. A power of two. */
const SLOTS = 2 ** 15;

/** How often one value may hold equal parts and still share each with other values. */
const MOST_REPEATS = 8;

type Part = Record<string, unknown> | unknown[];

const mixed = (hash: number, next: number): number =>
  Math.imul(hash ^ (hash >>> 15) ^ next, 0x9e3779b1);

/** Recent parts by the hash of their contents. A newer one takes the slot of an older. */
class RecentParts {
  private readonly parts = new Array<Part | undefined>(SLOTS).fill(undefined);
  /** For each slot, the last value that took its part. */
  private readonly takenBy = new Float64Array(SLOTS);
  private values = 0;
  private texts = 0;
  private readonly textOf = perString((text) => ({ text, hash: ++this.texts }));
  /** Of what `share` gave last. */
  private hash = 0;

  copyOf(value: unknown): unknown {
    this.values++;
    return this.share(value);
  }

  private share(value: unknown): unknown {
    if (typeof value === "string") {
      const { text, hash } = this.textOf(value);
      this.hash = hash;
      return text;
    }
    if (typeof value !== "object" || value === null) {
      this.hash = ~Number(value);
      return value;
    }

    const keys = Array.isArray(value) ? undefined : Object.keys(value);
    const fields = Object.values(value);
    let hash = keys ? this.textOf(keys[0] ?? "").hash : 0;
    for (let at = 0; at < fields.length; at++) {
      fields[at] = this.share(fields[at]);
      hash = mixed(hash + 1, this.hash);
    }
    this.hash = hash = mixed(hash, 0);

    for (let repeat = 0; repeat < MOST_REPEATS; repeat++) {
      const slot = ((hash >>> 16) + repeat) & (SLOTS - 1);
      if (this.takenBy[slot] === this.values) continue;
      this.takenBy[slot] = this.values;
      const known = this.parts[slot];
      if (known && holds(known, keys, fields)) return known;
      return (this.parts[slot] = partOf(value, keys, fields));
    }
    return partOf(value, keys, fields);
  }
}

function holds(part: Part, keys: string[] | undefined, fields: unknown[]): boolean {
  if (Array.isArray(part))
    return !keys && part.length === fields.length && part.every((item, at) => item === fields[at]);
  let at = 0;
  for (const key in part) if (key !== keys?.[at] || part[key] !== fields[at++]) return false;
  return at === keys?.length;
}

function partOf(original: object, keys: string[] | undefined, fields: unknown[]): Part {
  if (!keys) return fields;
  const part: Record<string, unknown> = { ...original };
  keys.forEach((key, at) => (part[key] = fields[at]));
  return part;
}

let recent: RecentParts | undefined;

/**
 * A copy of plain data, never to be edited, that shares its equal parts with other recent copies.
 * What is kept for each app repeats so much that a whole cluster's would otherwise not fit in memory.
 * No part is in one copy twice, so editing a `structuredClone` of it changes only one place.
 */
export function withSharedParts<T extends object>(value: T): T {
  return (recent ??= new RecentParts()).copyOf(value) as T;
}
