import pLimit from "p-limit";
import { UserError } from "@/lib/shared/errors";
import type { OnProgress } from "@/lib/shared/progress";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { JobProcess, OutOfMemory } from "./job-process";
import type { JobOrder } from "./messages";

export interface JobBudget {
  /** The job process's heap, which also holds its copy of the objects. */
  memoryMb: number;
  /** From when the job's turn comes. */
  seconds: number;
}

export const MOST_WAITING = 8;

/** A preview is followed by its apply, and a comparison by its next page. Both reuse the copy. */
const IDLE_MS = 5 * 60_000;

const NARROW_IT =
  "Narrow it to a namespace or fewer objects, run it from the command line, or start the server with a higher";

/** Runs heavy jobs in the order of arrival. One at a time, since each may fill the budget. */
export class JobQueue {
  private readonly inTurn = pLimit(1);
  private readonly admitted = new Set<object>();
  private process?: JobProcess;
  private idleTimer?: NodeJS.Timeout;

  constructor(private readonly budget: JobBudget) {}

  /** A job whose signal aborts gives up its place at once, or is stopped. */
  run(
    snapshot: Snapshot,
    order: JobOrder,
    signal: AbortSignal,
    onProgress: OnProgress,
  ): Promise<unknown> {
    signal.throwIfAborted();
    if (this.admitted.size > MOST_WAITING)
      throw new UserError(
        "rate-limited",
        `${MOST_WAITING} heavy jobs are waiting already, which is the limit. Try again in a minute.`,
      );
    if (this.admitted.size > 0) onProgress({ step: "Waiting for another job to end" });
    this.admitted.add(order);
    const ended = new AbortController();
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason), { signal: ended.signal });
      this.inTurn(
        () => signal.aborted || this.runInBudget(snapshot, order, signal, onProgress),
      ).then(resolve, reject);
    }).finally(() => {
      ended.abort();
      this.admitted.delete(order);
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.idleTimer);
    const { process } = this;
    this.process = undefined;
    await process?.end();
  }

  private async runInBudget(
    snapshot: Snapshot,
    order: JobOrder,
    left: AbortSignal,
    onProgress: OnProgress,
  ): Promise<unknown> {
    const { memoryMb, seconds } = this.budget;
    const timeUp = new AbortController();
    const overTime = `This job was stopped at its limit of ${seconds} s. ${NARROW_IT} --job-timeout.`;
    const timer = setTimeout(
      () => timeUp.abort(new UserError("too-large", overTime)),
      seconds * 1000,
    );
    const signal = AbortSignal.any([left, timeUp.signal]);
    clearTimeout(this.idleTimer);
    try {
      for (let { tracking } = order; ; tracking = false) {
        const kept = this.process;
        const isReused =
          kept?.isRunning && kept.snapshot === snapshot && kept.tracking === tracking;
        if (!isReused) await this.close();
        signal.throwIfAborted();
        this.process ??= new JobProcess(snapshot, tracking, memoryMb);
        try {
          return await this.process.run({ ...order, tracking }, signal, onProgress);
        } catch (error) {
          if (!(error instanceof OutOfMemory)) throw error;
          // Caches only save time, so the job gets another go without them.
          if (isReused || tracking) continue;
          throw new UserError(
            "too-large",
            `This job was stopped at its limit of ${memoryMb} MB of memory. ${NARROW_IT} --job-memory.`,
          );
        }
      }
    } finally {
      clearTimeout(timer);
      this.idleTimer = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }
}
