export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  const first = new Map<string, T>();
  for (const item of items) {
    const key = keyOf(item);
    if (!first.has(key)) first.set(key, item);
  }
  return [...first.values()];
}

/** `items.flatMap(each)`, for code that runs for every object: V8's own is several times slower. */
export function flatMap<T, U>(
  items: readonly T[],
  each: (item: T, index: number) => readonly U[],
): U[] {
  const results: U[] = [];
  for (let index = 0; index < items.length; index++)
    for (const result of each(items[index] as T, index)) results.push(result);
  return results;
}

export function append<K, T>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

// Node 20 has no Map.groupBy.
export function groupBy<K, T>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function only<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a table by a key from outside, where "constructor" must find nothing. */
export function entryOf<T>(
  table: Readonly<Record<string, T>> | undefined,
  key: string,
): T | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Caches a function of one immutable object for as long as that object lives. */
export function perObject<O extends object, T>(compute: (object: O) => T): (object: O) => T {
  const cache = new WeakMap<O, T>();
  return (object) => {
    let value = cache.get(object);
    if (value === undefined && !cache.has(object)) cache.set(object, (value = compute(object)));
    return value as T;
  };
}

/** Caches a function of a string, starting afresh when full so that memory stays bounded. */
export function perString<T>(compute: (text: string) => T, most = 20_000): (text: string) => T {
  const cache = new Map<string, T>();
  return (text) => {
    let value = cache.get(text);
    if (value === undefined && !cache.has(text)) {
      if (cache.size >= most) cache.clear();
      cache.set(text, (value = compute(text)));
    }
    return value as T;
  };
}

/** Skips the work when called with the very same arguments as last time. */
export function rememberLast<A extends unknown[], T>(
  compute: (...args: A) => T,
): (...args: A) => T {
  let last: { args: A; result: T } | undefined;
  return (...args) => {
    let same = last?.args.length === args.length;
    for (let index = 0; same && index < args.length; index++)
      same = args[index] === last?.args[index];
    if (!last || !same) last = { args, result: compute(...args) };
    return last.result;
  };
}
