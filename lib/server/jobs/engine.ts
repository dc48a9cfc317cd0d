import { diagnose, diagnosisSteps } from "@/lib/diagnosis/diagnose";
import type { OnProgress } from "@/lib/shared/progress";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { JOB_BUDGET, type JobOptions } from "../options";
import type { Granted } from "../team/rights";
import type { RunJob } from "./job";
import { JobQueue } from "./job-queue";
import { Slices } from "./slices";

const SLICE_MS = 80;

/**
 * The length of each, in slices. Each leaves more cached, so a small job that met a cold cache still
 * ends here. The last is as long as a health check can wait.
 */
const ATTEMPTS = [1, 1, 2];

/** A cluster that changes faster than it can be checked must still get an answer. */
const MOST_WALKS = 3;

/** What all the requests of one server share. */
export interface Engine {
  slices: Slices;
  queue: JobQueue;
}

export function openEngine({ jobMemory, jobTimeout }: JobOptions): Engine {
  const { memoryMb, seconds } = JOB_BUDGET;
  return {
    slices: new Slices(SLICE_MS),
    queue: new JobQueue({ memoryMb: jobMemory ?? memoryMb, seconds: jobTimeout ?? seconds }),
  };
}

export interface EngineCall {
  /** As the caller may see it. */
  snapshot: Snapshot;
  /** The rights that `snapshot` is filtered by, if it is. */
  granted?: Granted;
  /** Aborts when the client leaves. */
  signal: AbortSignal;
  onProgress?: OnProgress;
}

/** Runs a job on the request thread if a slice is enough for it, and otherwise in the job process. */
export function jobsFor({ slices, queue }: Engine, call: EngineCall): RunJob {
  const { snapshot, granted, signal, onProgress = () => {} } = call;
  return async (job, input) => {
    // A report knows which lookups it left out, and a copy of its objects would take those for missing.
    if (snapshot.blindSpot) return job.run(snapshot, input);
    for (const length of job.isHeavy?.(snapshot, input) ? [] : ATTEMPTS) {
      const ended = await slices.attempt(snapshot, (metered) => job.run(metered, input), length);
      if (ended) return ended.result;
      signal.throwIfAborted();
    }
    // The job process holds every object, so without the rights it would show too much.
    if (snapshot.unfiltered && !granted) throw new Error("A filtered snapshot needs its rights.");
    const order = { name: job.name, input, granted, tracking: !job.onePass };
    return (await queue.run(snapshot.unfiltered ?? snapshot, order, signal, onProgress)) as never;
  };
}

/**
 * Brings the diagnosis up to date in slices, so that reading it next takes no time. This only
 * fills the cache, so the snapshot may change meanwhile. Callers share the work through that cache.
 */
export async function diagnosed(
  { slices }: Engine,
  { snapshot, signal, onProgress }: Pick<EngineCall, "snapshot"> & Partial<EngineCall>,
): Promise<void> {
  for (let walk = 0; walk < MOST_WALKS; walk++) {
    for (const _ of ATTEMPTS) if (await slices.attempt(snapshot, diagnose, 1)) return;
    await slices.walk(diagnosisSteps(snapshot), (share) => {
      signal?.throwIfAborted();
      onProgress?.({ step: "Running the checks", percent: Math.floor(share * 100) });
    });
  }
}
