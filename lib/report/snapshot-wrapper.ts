import { diagnose } from "@/lib/diagnosis/diagnose";
import type { Diagnosis } from "@/lib/diagnosis/types";
import type { Coverage } from "@/lib/snapshot/coverage";
import type { Kind } from "@/lib/snapshot/kinds";
import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import { keyOf, refKey } from "@/lib/snapshot/refs";
import type { Index, Listing, Lookup, Snapshot, Update } from "@/lib/snapshot/snapshot";

export const LEFT_OUT = "left out of this report";

const DIAGNOSIS = diagnose.cacheKey();

/** A view of another snapshot that answers lookups its own way, and so derives its own values. */
export abstract class SnapshotWrapper implements Snapshot {
  readonly coverage: Coverage;
  readonly now: number;
  readonly serverVersion?: string;
  readonly counted: Snapshot["counted"];
  private readonly values = new Map<string, unknown>();
  private readonly deriving: string[] = [];

  constructor(
    protected readonly inner: Snapshot,
    /** The keys of the objects to check. The others are only context. */
    private readonly subjects: ReadonlySet<string>,
  ) {
    this.coverage = inner.coverage;
    this.now = inner.now;
    this.serverVersion = inner.serverVersion;
    this.counted = inner.counted;
  }

  /** Without it a comparison reads every object, and a report would hold them all. */
  get overlaid(): Snapshot["overlaid"] {
    return this.inner.overlaid;
  }

  abstract get<K extends Kind>(
    kind: K,
    namespace: string | undefined,
    name: string,
  ): Lookup<ObjectOf<K>>;
  abstract find<K extends Kind>(
    index: Index<K>,
    key: string,
    namespace?: string,
  ): Listing<ObjectOf<K>>;
  abstract sizeHint<K extends Kind>(index: Index<K>, key: string, namespace?: string): number;
  abstract overlay(updates: readonly Update[]): Snapshot;

  hasPassed(time: number): boolean {
    return time <= this.now;
  }

  derive<T>(key: string, compute: (snapshot: Snapshot) => T): T {
    if (this.values.has(key)) return this.values.get(key) as T;
    this.deriving.push(key);
    try {
      const value = compute(this);
      this.values.set(key, key === DIAGNOSIS ? this.narrow(value as Diagnosis) : value);
      return this.values.get(key) as T;
    } finally {
      this.deriving.pop();
    }
  }

  /** Whether the lookup in progress is the diagnosis asking what to check. */
  protected get isListingSubjects(): boolean {
    return this.deriving.at(-1) === DIAGNOSIS;
  }

  protected subjectsAmong<T extends KubeObject>(objects: readonly T[]): Listing<T> {
    return {
      items: objects.filter((object) => this.subjects.has(keyOf(object))),
      unseen: LEFT_OUT,
    };
  }

  /** What a fix changes or brings about is checked too. */
  protected subjectsAfter(updates: readonly Update[]): ReadonlySet<string> {
    return new Set([...this.subjects, ...updates.map(({ ref }) => refKey(ref))]);
  }

  protected narrow(diagnosis: Diagnosis): Diagnosis {
    return diagnosis;
  }
}
