import { withSharedParts } from "@/lib/shared/shared-parts";
import type { Coverage } from "@/lib/snapshot/coverage";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { SNAPSHOT_KINDS, type Kind } from "@/lib/snapshot/kinds";
import { byName } from "@/lib/snapshot/object-table";
import type { KubeObject } from "@/lib/snapshot/objects";
import { refOf } from "@/lib/snapshot/refs";
import { listAll, type Snapshot, type Update } from "@/lib/snapshot/snapshot";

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
      for (const update of updatesBetween(was, is)) updates.push(update);
    }
    const { now, coverage, serverVersion } = snapshot;
    return { updates, state: { now, coverage, serverVersion } };
  }
}

/** Both are in the order of their names, so one pass does it. It runs on the request thread. */
function* updatesBetween(was: readonly KubeObject[], is: readonly KubeObject[]): Generator<Update> {
  for (let [from, to] = [0, 0]; from < was.length || to < is.length;) {
    const [old, object] = [was[from], is[to]];
    const order = old === object ? 0 : old && object ? byName(old, object) : old ? -1 : 1;
    if (old && order < 0) yield { ref: refOf(old) };
    else if (object && object !== old) yield { ref: refOf(object), object };
    if (order <= 0) from++;
    if (order >= 0) to++;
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
