import { isTurnedOff, PUBLISH_ENABLED, SERVICE_ENABLED } from "@/lib/owners/helm-charts";
import { controllerContainerOf } from "@/lib/routing/controllers";
import { isNginx } from "@/lib/routing/models/nginx";
import { updateTo } from "@/lib/snapshot/changes";
import type { Pod, Workload } from "@/lib/snapshot/objects";
import { namespaceOf, refOf } from "@/lib/snapshot/refs";
import { servicesSelecting } from "@/lib/snapshot/services";
import type { Snapshot, Update } from "@/lib/snapshot/snapshot";
import { podsOf, readinessOf, templateLabels } from "@/lib/snapshot/workloads";
import { controllersConfiguredBy } from "./charted-controllers";
import { sliceUpdates } from "./endpoints";
import type { Transition } from "./predictor";

/** What the ingress-nginx chart renders once a HelmChartConfig turns its Service off. */
export function predictHelmChart({ snapshot, is: config }: Transition): Update[] {
  if (config?.kind !== "HelmChartConfig") return [];
  return controllersConfiguredBy(snapshot, config).flatMap(
    ({ chart, controller, workload, services }) => {
      if (!isNginx(controller)) return [];
      const removals: Update[] = isTurnedOff(chart, config, SERVICE_ENABLED)
        ? services.map((service) => ({ ref: refOf(service) }))
        : [];
      if (!controller.publishedService || !isTurnedOff(chart, config, PUBLISH_ENABLED))
        return removals;
      return [...removals, ...restartedWithoutPublishing(snapshot.overlay(removals), workload)];
    },
  );
}

function restartedWithoutPublishing(snapshot: Snapshot, before: Workload): Update[] {
  const workload = structuredClone(before);
  const container = controllerContainerOf(workload);
  if (container)
    container.args = container.args?.filter(
      (argument) => !argument.startsWith("--publish-service"),
    );
  const readiness = readinessOf(before);
  if (!readiness || readiness.ready > 0) return [updateTo(workload)];

  workload.status = {
    ...workload.status,
    [workload.kind === "DaemonSet" ? "numberReady" : "readyReplicas"]: readiness.wanted,
  };
  const pods = podsOf(snapshot, before).items.map((pod): Pod => ({
    ...pod,
    status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
  }));
  const updates = [workload, ...pods].map(updateTo);
  const running = snapshot.overlay(updates);
  return [
    ...updates,
    ...servicesSelecting(running, namespaceOf(workload), templateLabels(workload)).flatMap(
      (service) => sliceUpdates(running, service),
    ),
  ];
}
