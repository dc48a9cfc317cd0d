import { helmChartOf } from "@/lib/owners/helm-charts";
import { entryServicesOf } from "@/lib/routing/addresses";
import { runningControllers, workloadOf } from "@/lib/routing/controllers";
import type { Controller } from "@/lib/routing/types";
import type { HelmChart, KubeObject, Service, Workload } from "@/lib/snapshot/objects";
import { namespaceOf } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";

export interface ChartedController {
  chart: HelmChart;
  controller: Controller;
  workload: Workload;
  /** Its ways in that the chart made. */
  services: Service[];
}

/** The controllers that are installed by the chart of this HelmChartConfig. */
export function controllersConfiguredBy(
  snapshot: Snapshot,
  config: KubeObject,
): ChartedController[] {
  const chart = present(snapshot.get("HelmChart", namespaceOf(config), config.metadata.name));
  const isOfChart = (object: KubeObject): boolean => helmChartOf(snapshot, object) === chart;
  return runningControllers(snapshot).items.flatMap((controller) => {
    const workload = workloadOf(snapshot, controller);
    if (!chart || !workload || !isOfChart(workload)) return [];
    const services = entryServicesOf(snapshot, controller).filter(isOfChart);
    return { chart, controller, workload, services };
  });
}
