import { controllerObjectsOf } from "@/lib/checks/controllers/controller-edit";
import { editFromValues, layoutOf } from "@/lib/owners/chart-layouts";
import { patchObjects } from "@/lib/owners/controller-edits";
import { chartValue } from "@/lib/owners/helm-charts";
import { updateFor } from "@/lib/snapshot/changes";
import type { Update } from "@/lib/snapshot/snapshot";
import { controllersConfiguredBy } from "./charted-controllers";
import type { Transition } from "./predictor";

/** The ConfigMap keys, flags and Service fields that a chart renders from a changed HelmChartConfig. */
export function predictChartValues({ snapshot, was, is }: Transition): Update[] {
  if (is?.kind !== "HelmChartConfig") return [];
  return controllersConfiguredBy(snapshot, is).flatMap(({ chart, controller, services }) => {
    const objects = controllerObjectsOf(snapshot, controller);
    if (!objects) return [];
    const readers = [was?.kind === "HelmChartConfig" ? was : undefined, is].map(
      (config) => (path: string[]) => chartValue(chart, config, path),
    );
    const ofServices = services.map((each) => ({
      service: editFromValues(layoutOf(objects, each), readers, each).service,
    }));
    return [editFromValues(layoutOf(objects), readers, undefined), ...ofServices].flatMap(
      (edit) => {
        const plan = patchObjects(snapshot, objects, edit, undefined);
        return "obstacle" in plan ? [] : plan.changes.map((change) => updateFor(snapshot, change));
      },
    );
  });
}
