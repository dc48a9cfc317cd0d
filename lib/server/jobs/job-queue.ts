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
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason), { once: true });
      this.inTurn(
        () => signal.aborted || this.runInBudget(snapshot, order, signal, onProgress),
      ).then(resolve, reject);
    }).finally(() => this.admitted.delete(order));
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
      const kept = this.process;
      if (kept?.isRunning && kept.snapshot === snapshot && kept.tracking === order.tracking)
        try {
          return await kept.run(order, signal, onProgress);
        } catch (error) {
          // What earlier jobs left cached must not count against this one.
          if (!(error instanceof OutOfMemory)) throw error;
        }
      await this.close();
      signal.throwIfAborted();
      this.process = new JobProcess(snapshot, order.tracking, memoryMb);
      return await this.process.run(order, signal, onProgress);
    } catch (error) {
      if (!(error instanceof OutOfMemory)) throw error;
      throw new UserError(
        "too-large",
        `This job was stopped at its limit of ${memoryMb} MB of memory. ${NARROW_IT} --job-memory.`,
      );
    } finally {
      clearTimeout(timer);
      this.idleTimer = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }
}
