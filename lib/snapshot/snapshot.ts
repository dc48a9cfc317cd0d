import { flatMap } from "@/lib/shared/collections";
import type { Coverage } from "./coverage";
import type { Selection } from "./demand";
import { SNAPSHOT_KINDS, type Kind } from "./kinds";
import type { KubeObject, ObjectOf } from "./objects";
import type { ObjectRef } from "./refs";

export type Lookup<T> =
  { state: "present"; value: T } | { state: "absent" } | { state: "unseen"; reason: string };

export interface Listing<T> {
  /** Ordered by namespace and name. */
  items: readonly T[];
  /** Set when more may exist, with the reason. */
  unseen?: string;
}

export interface Index<K extends Kind = Kind> {
  /** Unique. Copies of a module in different bundles share an index through it. */
  id: string;
  kind: K;
  keys(object: ObjectOf<K>): readonly string[];
  /** Keys are looked up within one namespace. */
  namespaced?: true;
  /** Readers promise not to use `status`, so a status update does not run them again. */
  ignoresStatus?: true;
  /**
   * Where a kind is read on demand: lists that together hold every object under this key. Without
   * it, a lookup has its whole namespace read, or the whole kind.
   */
  selections?(key: string): Selection[];
}

/** An object's new state, or its deletion when `object` is missing. */
export interface Update {
  ref: ObjectRef;
  object?: KubeObject;
}

/** What decides where a request goes. */
export interface RequestTarget {
  method: string;
  scheme: string;
  host: string;
  path: string;
  query?: string;
  headers: Record<string, string>;
}

/** What a question is about. With neither field, it is about the whole cluster. */
export interface Focus {
  namespace?: string;
  objects?: readonly ObjectRef[];
}

/** A read-only view of a cluster. Every read is recorded against the derived value that made it. */
export interface Snapshot {
  readonly coverage: Coverage;
  readonly now: number;
  /** The API server's version, when the source knows it. */
  readonly serverVersion?: string;
  /** The whole snapshot behind one user's view. Read it only to say that something is hidden. */
  readonly unfiltered?: Snapshot;
  /** Where kinds are read on demand: the diagnosis need only be right about this. */
  readonly focus?: Focus;
  /** For an excerpt of a cluster: why this request cannot be traced, if that is so. */
  blindSpot?(request: RequestTarget): string | undefined;
  get<K extends Kind>(kind: K, namespace: string | undefined, name: string): Lookup<ObjectOf<K>>;
  find<K extends Kind>(index: Index<K>, key: string, namespace?: string): Listing<ObjectOf<K>>;
  /** How many objects `find` would give. Not recorded: it may steer a search, never its result. */
  sizeHint<K extends Kind>(index: Index<K>, key: string, namespace?: string): number;
  /** The way for a derived value to read the clock: it is computed again once `time` passes. */
  hasPassed(time: number): boolean;
  derive<T>(key: string, compute: (snapshot: Snapshot) => T): T;
  /** For a snapshot that lasts: frees the derived values whose keys start with `prefix`. */
  forgetDerived?(prefix: string): void;
  /** Set while a job may be stopped. Long work that reads nothing calls it now and then. */
  readonly checkpoint?: () => void;
  /** Set while someone waits for a job. Use it through `withProgress`. */
  counted?<T>(step: string, items: readonly T[]): Iterable<T>;
  /** This snapshot with updates laid over it. Use it at once: it does not follow later changes. */
  overlay(updates: readonly Update[]): Snapshot;
  /** For an overlay: the objects that it lays over its base. */
  readonly overlaid?: readonly ObjectRef[];
}

export function defineIndex<K extends Kind>(index: Index<K>): Index<K> {
  return index;
}

export interface Query<T, A> {
  (snapshot: Snapshot, argument: A): T;
  /** The key that `derive` is given, for a snapshot that treats this value in its own way. */
  cacheKey(argument: A): string;
}

/**
 * Declares a cached derived value. The value must be plain data that does not hold the snapshot,
 * because overlays reuse it. `keyOf` must tell apart any arguments that give different results.
 */
export function defineQuery<T, A = void>(
  id: string,
  keyOf: (argument: NoInfer<A>) => string,
  compute: (snapshot: Snapshot, argument: A) => T,
): Query<T, A> {
  const cacheKey = (argument: A): string => `${id}|${keyOf(argument)}`;
  // One check after another asks about the same object, and a fresh string must be hashed again.
  let last: { argument: A; key: string; run: (snapshot: Snapshot) => T } | undefined;
  const query = (snapshot: Snapshot, argument: A): T => {
    if (!last || last.argument !== argument)
      last = { argument, key: cacheKey(argument), run: (view) => compute(view, argument) };
    return snapshot.derive(last.key, last.run);
  };
  return Object.assign(query, { cacheKey });
}

const WHOLE_KINDS = new Map(
  SNAPSHOT_KINDS.map((kind): [Kind, { all: Index; inNamespace: Index; held: Index }] => [
    kind,
    {
      all: { id: `${kind}-all`, kind, keys: () => [""] },
      inNamespace: { id: `${kind}-in-namespace`, kind, keys: () => [""], namespaced: true },
      held: { id: `${kind}-all`, kind, keys: () => [""], selections: () => [] },
    },
  ]),
);

export function listAll<K extends Kind>(
  snapshot: Snapshot,
  kind: K,
  namespace?: string,
): Listing<ObjectOf<K>> {
  const index = WHOLE_KINDS.get(kind)?.[namespace ? "inNamespace" : "all"];
  return snapshot.find(index as Index<K>, "", namespace);
}

/** Like `listAll`, but of a kind that is read on demand it gives what has been read, and asks for no more. */
export function listHeld<K extends Kind>(snapshot: Snapshot, kind: K): Listing<ObjectOf<K>> {
  return snapshot.find(WHOLE_KINDS.get(kind)?.held as Index<K>, "");
}

export function present<T>(lookup: Lookup<T>): T | undefined {
  return lookup.state === "present" ? lookup.value : undefined;
}

export function objectAt(snapshot: Snapshot, ref: ObjectRef): KubeObject | undefined {
  return present(snapshot.get(ref.kind, ref.namespace, ref.name));
}

export function joinListings<T>(listings: readonly Listing<T>[]): Listing<T> {
  return {
    items: flatMap(listings, ({ items }) => items),
    unseen: listings.find(({ unseen }) => unseen)?.unseen,
  };
}
