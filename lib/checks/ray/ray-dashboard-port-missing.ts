import { listOf } from "@/lib/shared/text";
import { editRayCluster } from "@/lib/owners/edits";
import { dashboardPortOf, headPortsOf, headServiceName } from "@/lib/owners/kuberay";
import { findPort } from "@/lib/routing/backends";
import { rulesOf } from "@/lib/route-kinds";
import { changeFor } from "@/lib/snapshot/changes";
import { nameOf, namespaceOf, refOf } from "@/lib/snapshot/refs";
import { portsOf } from "@/lib/snapshot/services";
import { present } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { dashboardWarning } from "../dashboard-warning";
import { defineCheck, fault } from "../define";
import { urlsOf } from "../ingress-facts";
import { routesReaching } from "./ray-facts";

const PORTS = ["spec", "headGroupSpec", "template", "spec", "containers", 0, "ports"];

export const rayDashboardPortMissing = defineCheck({
  id: "ray-dashboard-port-missing",
  family: "Ray",
  severity: "error",
  title: "Ray head Service lacks the dashboard port",
  description:
    "An Ingress targets the dashboard port, and the head Service does not have it. KubeRay adds its default ports only when the head container lists none, and never updates the Service.",
  remedy: "List a port named `dashboard` in the head container, and add it to the live Service.",
  subjects: ["RayCluster"],
  reads: ["controllers", "Service"],
  *run({ snapshot, object: cluster }) {
    const number = dashboardPortOf(cluster);
    const listed = headPortsOf(cluster);
    const declared =
      listed.length === 0 || listed.some(({ containerPort }) => containerPort === number);
    const service = present(
      snapshot.get("Service", namespaceOf(cluster), headServiceName(snapshot, cluster)),
    );
    if (service ? findPort(service, number, true) : declared) return;
    const routes = routesReaching(snapshot, cluster).items;
    const rules = routes
      .flatMap(rulesOf)
      .filter(
        ({ backend }) =>
          backend?.name === headServiceName(snapshot, cluster) &&
          [number, "dashboard"].includes(backend.port ?? 0),
      );
    if (rules.length === 0 && !cluster.spec?.headGroupSpec?.enableIngress) return;

    const containerPort = { name: "dashboard", containerPort: number };
    const servicePort = { name: "dashboard", port: number, targetPort: number, protocol: "TCP" };
    const plan = editRayCluster(
      snapshot,
      cluster,
      declared ? [] : [{ path: [...PORTS, listed.length], value: containerPort }],
      service &&
        changeFor(service, [
          { path: ["spec", "ports", portsOf(service).length], value: servicePort },
        ]),
    );
    const actual =
      cluster.spec?.headGroupSpec?.rayStartParams?.["dashboard-port"] ?? String(number);
    const fixable = actual === String(number) && !(service && findPort(service, "dashboard"));
    yield fault({
      at: PORTS,
      summary: `The head Service of RayCluster ${nameOf(cluster)} has no dashboard port ${number}.`,
      detail: `The Ingress targets port ${number}, so it answers 503. ${declared ? "The head container lists it, but KubeRay never updates the Service." : `The head container lists only ${listOf(listed.map(({ containerPort }) => containerPort))}, and then KubeRay adds no defaults.`}${actual === String(number) ? "" : ` Ray listens on ${actual}: list that port under the name dashboard.`}`,
      evidence: service && [{ object: refOf(service), field: ["spec", "ports"] }],
      related: rules.map(({ source }) => source),
      urls: urlsOf(snapshot, rules),
      fixes: fixable
        ? [
            {
              slug: "add-port",
              title: `Add the dashboard port ${number}`,
              plan,
              consequence: dashboardWarning(snapshot, ...routes),
            },
          ]
        : [],
      explains: service && [CAUSE.port(service.metadata)],
    });
  },
});
