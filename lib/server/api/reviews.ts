import { verdictOn } from "@/lib/admission/admit";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { isRoute, rulesOf } from "@/lib/route-kinds";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { diagnosed, jobsFor, type Engine } from "../jobs/engine";
import { defineJob, isLargeCluster } from "../jobs/job";

/** A route with more would hold up other reviews for all its slices, and then be sent away. */
const MOST_LIGHT_RULES = 100;

export const reviewJob = defineJob({
  name: "admission-review",
  run: verdictOn,
  isHeavy: (snapshot, { object, old }) =>
    [object, old].some((each) => isRoute(each) && rulesOf(each).length > MOST_LIGHT_RULES) &&
    isLargeCluster(snapshot),
});

export const diagnosisJob = defineJob({
  name: "diagnosis",
  run: (snapshot) => void diagnose(snapshot),
  isHeavy: () => true,
});

/**
 * The first diagnosis is the slow one, and no review should have to wait for it. On a large cluster
 * that goes for the job process's too, which would outlast the API server's patience.
 */
export async function prepareForReviews(
  engine: Engine,
  snapshot: Snapshot,
  signal: AbortSignal,
): Promise<void> {
  await diagnosed(engine, { snapshot, signal });
  if (isLargeCluster(snapshot))
    await jobsFor(engine, { snapshot, signal })(diagnosisJob, undefined);
}
