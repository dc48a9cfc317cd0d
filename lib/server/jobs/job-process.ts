import { fork, type ChildProcess } from "node:child_process";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { UserError } from "@/lib/shared/errors";
import type { OnProgress } from "@/lib/shared/progress";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { FromProcess, JobOrder, ToProcess } from "./messages";
import { ReplicaFeed } from "./replica";

const UPDATES_PER_MESSAGE = 200;

/** Node would choose it by the machine, and three of them come on top of the job's budget. */
const SEMI_SPACE_MB = 8;

/** What V8 prints when the heap is full. */
const OUT_OF_MEMORY = /out of memory/i;

export class OutOfMemory extends Error {}

/**
 * A process with its own copy of a snapshot, which runs one job at a time. Unlike a worker thread,
 * it cannot take the server down by running out of memory.
 */
export class JobProcess {
  private readonly child: ChildProcess;
  private readonly feed: ReplicaFeed;
  /** Resolves once the process is gone and its memory is free. */
  private readonly ended: Promise<void>;
  private fail?: (reason: Error) => void;
  isRunning = true;

  constructor(
    readonly snapshot: Snapshot,
    readonly tracking: boolean,
    heapMb: number,
  ) {
    this.feed = new ReplicaFeed(snapshot);
    const dist = process.env.INGRESS_DOCTOR_DIST ?? "dist";
    const child = fork(join(/* turbopackIgnore: true */ dist, "jobs", "main.cjs"), {
      execArgv: [`--max-old-space-size=${heapMb}`, `--max-semi-space-size=${SEMI_SPACE_MB}`],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.child = child;

    let complaint = "";
    child.stderr?.on("data", (text: Buffer) => (complaint += text.toString()));
    this.ended = new Promise<Error>((resolve) => {
      child.on("error", resolve);
      child.on("close", (code, signal) =>
        resolve(
          OUT_OF_MEMORY.test(complaint)
            ? new OutOfMemory()
            : new Error(`The job process ended with ${signal ?? code}. ${complaint}`),
        ),
      );
    }).then((reason) => {
      this.isRunning = false;
      this.fail?.(reason);
    });
  }

  /** Aborting ends the process. */
  async run(order: JobOrder, signal: AbortSignal, onProgress: OnProgress): Promise<unknown> {
    const { child } = this;
    const kill = (): void => void this.end();
    signal.addEventListener("abort", kill);
    try {
      return await new Promise((resolve, reject) => {
        this.fail = reject;
        child.on("message", (message: FromProcess) => {
          if (message.type === "progress") onProgress(message.progress);
          else if (message.type === "done") resolve(message.result);
          else if (message.type === "crashed") reject(Object.assign(new Error(), message));
          else reject(new UserError(message.code, message.message, message.extra));
        });
        this.sendOrder(order, onProgress).catch(reject);
      });
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    } finally {
      signal.removeEventListener("abort", kill);
      child.removeAllListeners("message");
      this.fail = undefined;
    }
  }

  async end(): Promise<void> {
    this.isRunning = false;
    this.child.kill("SIGKILL");
    await this.ended;
  }

  private async sendOrder(order: JobOrder, onProgress: OnProgress): Promise<void> {
    const { updates, state } = this.feed.changes();
    for (let at = 0; at < updates.length && this.isRunning; at += UPDATES_PER_MESSAGE) {
      onProgress({ step: "Copying the objects", percent: Math.floor((100 * at) / updates.length) });
      const json = JSON.stringify(updates.slice(at, at + UPDATES_PER_MESSAGE));
      await this.send({ type: "updates", json });
      await nextTurn();
    }
    onProgress({ step: "Starting" });
    await this.send({ type: "job", state, ...order });
  }

  /** Waits until it is written, so that copies never pile up. If that fails, `ended` says why. */
  private send(message: ToProcess): Promise<void> {
    return new Promise((resolve) => this.child.send(message, () => resolve()));
  }
}
