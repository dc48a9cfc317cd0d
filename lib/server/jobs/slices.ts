import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { MeteredSnapshot } from "./metered-snapshot";

/** A request takes several turns of the event loop, and should get them all between two slices. */
const REST_PER_SLICE = 1 / 8;
/** A walk loses nothing by stopping, so it stops sooner. */
const WALK_PER_SLICE = 1 / 2;
const READS_PER_LOOK_AT_CLOCK = 16;

class SliceOver extends Error {}

/** Time spent waiting for a core does not count, or a busy machine would make every job heavy. */
function timerFor(ms: number): () => boolean {
  const [deadline, usage] = [performance.now() + ms, process.cpuUsage()];
  return () => {
    if (performance.now() < deadline) return false;
    const { user, system } = process.cpuUsage(usage);
    return (user + system) / 1000 >= ms;
  };
}

/** Shares the request thread: no work holds it for longer than a slice, and a rest follows each. */
export class Slices {
  private resting?: Promise<void>;

  constructor(private readonly sliceMs: number) {}

  /**
   * Undefined when the work outlasts so many slices. It is then dropped, but what it has derived from the
   * snapshot stays cached.
   */
  async attempt<T>(
    snapshot: Snapshot,
    work: (snapshot: Snapshot) => T | Promise<T>,
    slices: number,
  ): Promise<{ result: T } | undefined> {
    while (this.resting) await this.resting;
    let reads = 0;
    let isUp: (() => boolean) | undefined;
    let isOver = false;
    const read = (): void => {
      if (!isUp) {
        isUp = timerFor(slices * this.sliceMs);
        // Work that waits for a reply has let go of the thread.
        setImmediate(() => (isUp = undefined));
      }
      if (reads++ % READS_PER_LOOK_AT_CLOCK === 0) isOver ||= isUp();
      if (!isOver) return;
      this.rest(slices * this.sliceMs);
      throw new SliceOver();
    };
    try {
      const result = await work(new MeteredSnapshot(snapshot, { read, checkpoint: read }));
      return isOver ? undefined : { result };
    } catch (error) {
      if (isOver) return undefined;
      throw error;
    }
  }

  /** Takes the steps to their end, at least one in each slice. */
  async walk<T>(steps: Iterable<T>, afterSlice: (last: T) => void): Promise<void> {
    const sliceMs = this.sliceMs * WALK_PER_SLICE;
    while (this.resting) await this.resting;
    let deadline = performance.now() + sliceMs;
    for (const step of steps) {
      if (performance.now() < deadline) continue;
      this.rest(sliceMs);
      afterSlice(step);
      // Puts it behind those who waited during its slice.
      await nextTurn();
      while (this.resting) await this.resting;
      deadline = performance.now() + sliceMs;
    }
  }

  private rest(afterMs: number): void {
    this.resting ??= sleep(afterMs * REST_PER_SLICE).then(() => (this.resting = undefined));
  }
}
