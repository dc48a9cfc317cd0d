import { chartValue, PUBLISH_ENABLED, SERVICE_ENABLED } from "@/lib/owners/helm-charts";
import { controllerContainerOf } from "@/lib/routing/controllers";
import { isNginx } from "@/lib/routing/models/nginx";
import { updateTo } from "@/lib/snapshot/changes";
import type { Service, Workload } from "@/lib/snapshot/objects";
import { nameOf } from "@/lib/snapshot/refs";
import type { Update } from "@/lib/snapshot/snapshot";
import { templateLabels } from "@/lib/snapshot/workloads";
import { controllersConfiguredBy } from "./charted-controllers";
import type { Transition } from "./predictor";

/** Every later release of RKE2's chart has the Service and its publishing off. */
const ON_BY_DEFAULT = /^rke2-ingress-nginx-3\.(30\.|34\.001$)/;
/** These publish the Service even when it is off. */
const ALWAYS_PUBLISHES = /^rke2-ingress-nginx-3\./;

const SELECTING = /^app\.kubernetes\.io\/(name|instance|component)$/;

function chartService(workload: Workload, type: unknown): Service {
  const { name, namespace, labels, annotations } = workload.metadata;
  const selector = Object.entries(templateLabels(workload)).filter(([key]) => SELECTING.test(key));
  return {
    apiVersion: "v1",
    kind: "Service",
    metadata: { name, namespace, labels, annotations },
    spec: {
      type: typeof type === "string" ? type : "LoadBalancer",
      selector: Object.fromEntries(selector),
      ports: [
        { name: "http", port: 80, targetPort: "http" },
        { name: "https", port: 443, targetPort: "https" },
      ],
    },
  };
}

function publishing(before: Workload): Workload {
  const workload = structuredClone(before);
  controllerContainerOf(workload)?.args?.push(`--publish-service=${nameOf(workload)}`);
  return workload;
}

/** What the ingress-nginx chart renders once its Service is on again, as after an undo. */
export function predictChartService({ snapshot, was, is }: Transition): Update[] {
  const changed = is ?? was;
  if (changed?.kind !== "HelmChartConfig") return [];
  const [before, after] = [was, is].map((each) => (each?.kind === changed.kind ? each : undefined));
  return controllersConfiguredBy(snapshot, changed).flatMap(
    ({ chart, controller, workload, services }) => {
      if (!isNginx(controller)) return [];
      const release = workload.metadata.labels?.["helm.sh/chart"] ?? "";
      const isOn = (config: typeof after, path: string[]): boolean =>
        String(chartValue(chart, config, path) ?? ON_BY_DEFAULT.test(release)) === "true";
      const hasService = (config: typeof after): boolean => isOn(config, SERVICE_ENABLED);
      const publishes = (config: typeof after): boolean =>
        isOn(config, PUBLISH_ENABLED) && (hasService(config) || ALWAYS_PUBLISHES.test(release));

      const updates: Update[] = [];
      const type = chartValue(chart, after, ["controller", "service", "type"]);
      if (hasService(after) && !hasService(before) && services.length === 0)
        updates.push(updateTo(chartService(workload, type)));
      if (publishes(after) && !publishes(before) && !controller.publishedService)
        updates.push(updateTo(publishing(workload)));
      return updates;
    },
  );
}
