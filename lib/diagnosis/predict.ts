import { refKey } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot, type Update } from "@/lib/snapshot/snapshot";
import { predictAddresses, predictAllocation } from "./predictions/addresses";
import { predictChartService } from "./predictions/chart-service";
import { predictChartValues } from "./predictions/chart-values";
import { predictEndpoints } from "./predictions/endpoints";
import { predictHelmChart } from "./predictions/helm-chart";
import { predictOperator } from "./predictions/operators";
import type { Predictor } from "./predictions/predictor";
import { predictRetry } from "./predictions/retries";
import { predictRollout } from "./predictions/rollouts";

/** In the order that consequences flow: each also sees what the earlier ones predicted. */
const PREDICTORS: Predictor[] = [
  predictOperator,
  predictChartValues,
  predictHelmChart,
  predictChartService,
  predictRollout,
  predictEndpoints,
  predictAllocation,
  predictAddresses,
  predictRetry,
];

/** Lays updates over a snapshot, with what operators, charts and Kubernetes will do about them. */
export function predict(
  base: Snapshot,
  written: readonly Update[],
): { snapshot: Snapshot; updates: Update[] } {
  const updates = new Map(written.map((update) => [refKey(update.ref), update]));
  let snapshot = base.overlay(written);
  for (const predictor of PREDICTORS) {
    const view = snapshot;
    const predicted = [...updates.values()].flatMap(({ ref, object }) =>
      predictor({ snapshot: view, was: objectAt(base, ref), is: object }),
    );
    if (predicted.length === 0) continue;
    for (const update of predicted) updates.set(refKey(update.ref), update);
    snapshot = base.overlay([...updates.values()]);
  }
  return { snapshot, updates: [...updates.values()] };
}
