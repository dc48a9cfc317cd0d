import type { Coverage } from "@/lib/snapshot/coverage";
import type { Kind } from "@/lib/snapshot/kinds";
import type { ObjectOf } from "@/lib/snapshot/objects";
import type { Index, Listing, Lookup, Snapshot, Update } from "@/lib/snapshot/snapshot";

export interface Meter {
  /** Called before every read. It stops the job by throwing. */
  read?(): void;
  checkpoint?: Snapshot["checkpoint"];
  counted?: Snapshot["counted"];
}

/** A snapshot that tells a meter how a job gets on. It shares every derived value with its source. */
export class MeteredSnapshot implements Snapshot {
  readonly unfiltered?: Snapshot;
  readonly checkpoint: Snapshot["checkpoint"];
  readonly counted: Snapshot["counted"];

  constructor(
    private readonly inner: Snapshot,
    private readonly meter: Meter,
  ) {
    this.unfiltered = inner.unfiltered && new MeteredSnapshot(inner.unfiltered, meter);
    this.checkpoint = meter.checkpoint;
    this.counted = meter.counted;
  }

  get coverage(): Coverage {
    return this.inner.coverage;
  }

  get now(): number {
    return this.inner.now;
  }

  get serverVersion(): string | undefined {
    return this.inner.serverVersion;
  }

  get overlaid(): Snapshot["overlaid"] {
    return this.inner.overlaid;
  }

  get<K extends Kind>(kind: K, namespace: string | undefined, name: string): Lookup<ObjectOf<K>> {
    this.meter.read?.();
    return this.inner.get(kind, namespace, name);
  }

  find<K extends Kind>(index: Index<K>, key: string, namespace?: string): Listing<ObjectOf<K>> {
    this.meter.read?.();
    return this.inner.find(index, key, namespace);
  }

  sizeHint<K extends Kind>(index: Index<K>, key: string, namespace?: string): number {
    return this.inner.sizeHint(index, key, namespace);
  }

  hasPassed(time: number): boolean {
    return this.inner.hasPassed(time);
  }

  derive<T>(key: string, compute: (snapshot: Snapshot) => T): T {
    this.meter.read?.();
    return this.inner.derive(key, () => compute(this));
  }

  overlay(updates: readonly Update[]): Snapshot {
    return new MeteredSnapshot(this.inner.overlay(updates), this.meter);
  }
}
