import { withSharedParts } from "@/lib/shared/shared-parts";
import type { Coverage } from "@/lib/snapshot/coverage";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { SNAPSHOT_KINDS, type Kind } from "@/lib/snapshot/kinds";
import type { KubeObject } from "@/lib/snapshot/objects";
import { refOf } from "@/lib/snapshot/refs";
import { listAll, objectAt, type Snapshot, type Update } from "@/lib/snapshot/snapshot";

/** All of a snapshot but its objects. */
export interface SnapshotState {
  now: number;
  coverage: Coverage;
  serverVersion?: string;
}

/** Works out what another process needs to hold the same snapshot. */
export class ReplicaFeed {
  private readonly sent = new Map<Kind, readonly KubeObject[]>();

  constructor(readonly snapshot: Snapshot) {}

  /** Taken in one turn, so it is one state. No object is ever edited, so it can be sent later. */
  changes(): { updates: Update[]; state: SnapshotState } {
    const { snapshot } = this;
    const updates: Update[] = [];
    for (const kind of SNAPSHOT_KINDS) {
      const [was, is] = [this.sent.get(kind) ?? [], [...listAll(snapshot, kind).items]];
      this.sent.set(kind, is);
      const old = new Set(was);
      for (const object of is)
        if (!old.delete(object)) updates.push({ ref: refOf(object), object });
      for (const object of old)
        if (!objectAt(snapshot, refOf(object))) updates.push({ ref: refOf(object) });
    }
    const { now, coverage, serverVersion } = snapshot;
    return { updates, state: { now, coverage, serverVersion } };
  }
}

/** The other process's copy. */
export class Replica {
  private snapshot?: BaseSnapshot;
  private pending: Update[] = [];

  receive(updates: readonly Update[]): void {
    for (const update of updates) this.pending.push(withSharedParts(update));
  }

  /** `tracking` counts the first time only. */
  at(state: SnapshotState, tracking: boolean): Snapshot {
    const snapshot = (this.snapshot ??= new BaseSnapshot([], { ...state, tracking }));
    snapshot.setCoverage(state.coverage, state.serverVersion);
    snapshot.update(this.pending);
    snapshot.advanceClock(state.now);
    this.pending = [];
    return snapshot;
  }
}
