import { count } from "@/lib/shared/text";
import { editServiceType } from "@/lib/owners/edits";
import { helmChartOf } from "@/lib/owners/helm-charts";
import { DASHBOARD_WARNING } from "@/lib/owners/kuberay";
import { holdsNodePorts } from "@/lib/routing/addresses";
import { isClaimedBy } from "@/lib/routing/claims";
import { allRoutes } from "@/lib/route-kinds/lookups";
import type { Service } from "@/lib/snapshot/objects";
import { describe, describeRef, isStored, nameOf, refOf } from "@/lib/snapshot/refs";
import { addressesOf } from "@/lib/snapshot/services";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked, type FixDraft } from "../define";
import { routesOfGateways } from "../gateway-api/gateway-facts";
import { ingressesClaimedBy, ingressUrls, setAnnotation } from "../ingress-facts";
import { isLoadBalancer } from "../preconditions";
import { controllerBehind, dropServiceFix, isChartedNginx } from "./drop-service";
import { gatewayBehind } from "./gateway-behind";
import { whyPending } from "./why-pending";

/** Clouds take minutes to make a load balancer. */
const GRACE_MS = 5 * 60_000;
const SOURCE_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges";

function typeFixes(snapshot: Snapshot, service: Service): FixDraft[] {
  // The API server refuses these on any other type.
  const removals = [
    { path: ["spec", "loadBalancerSourceRanges"], value: undefined },
    setAnnotation(SOURCE_RANGES, undefined),
  ];
  const restricted =
    service.spec?.loadBalancerSourceRanges?.length || service.metadata.annotations?.[SOURCE_RANGES];
  const lost = restricted
    ? " Its source ranges are removed, so they no longer restrict who connects."
    : "";
  const ray =
    service.spec?.selector?.["ray.io/node-type"] === "head" ? ` ${DASHBOARD_WARNING}` : "";
  return [
    {
      slug: "node-port",
      title: "Change the type to NodePort",
      plan: editServiceType(snapshot, service, "NodePort", removals),
      consequence: `It gives up an address of its own: clients must use a node's address and a high port, which is open on every node.${lost}${ray}`,
    },
    {
      slug: "cluster-ip",
      title: "Change the type to ClusterIP",
      plan: editServiceType(snapshot, service, "ClusterIP", removals),
      consequence: `It gives up all access from outside the cluster, node ports included.${lost}`,
    },
  ];
}

export const loadBalancerPending = defineCheck({
  id: "load-balancer-pending",
  family: "Load balancers",
  severity: "error",
  title: "LoadBalancer is pending",
  description:
    "A LoadBalancer Service has no address. The finding names the cause: no provider, kind or minikube, MetalLB's pools, a ServiceLB port clash, Cilium, kube-vip, a cloud's quota or subnets, or an unserved `loadBalancerClass`. A cause that cannot be proved is a warning. Where a provider may be at work, the first five minutes are only advice.",
  remedy:
    "Mend the provider. On RKE2, turn the chart's Service off; elsewhere NodePort or ClusterIP needs no provider.",
  subjects: ["Service"],
  reads: [
    "controllers",
    "owners",
    "CiliumLoadBalancerIPPool",
    "Event",
    "IPAddressPool",
    "Node",
    "Service",
  ],
  checksEarly: true,
  when: isLoadBalancer,
  *run({ snapshot, object: service }) {
    if (service.spec?.type !== "LoadBalancer" || addressesOf(service).length > 0) return;
    const cause = whyPending(snapshot, service);
    if (cause.certainty === "waiting" && !isStored(service))
      return yield notChecked(
        `Whether ${describe(service)} gets an address`,
        "it is not in a cluster yet.",
      );

    const created = Date.parse(service.metadata.creationTimestamp ?? "");
    const young =
      cause.certainty === "waiting" && created > 0 && !snapshot.hasPassed(created + GRACE_MS);
    const behind = controllerBehind(snapshot, service);
    const addressless = behind
      ? ingressesClaimedBy(snapshot, behind.controller).filter(
          (ingress) => addressesOf(ingress).length === 0,
        )
      : [];
    const gateway = gatewayBehind(service);
    // Routes of other kinds have no address of their own.
    const others = gateway
      ? routesOfGateways(snapshot, [gateway])
      : (behind ? allRoutes(snapshot).items : []).filter(
          (route) =>
            route.kind !== "Ingress" && behind && isClaimedBy(snapshot, behind.controller, route),
        );
    const chart = helmChartOf(snapshot, service);
    const charted =
      behind && isChartedNginx(snapshot, behind.controller, service)
        ? dropServiceFix(snapshot, behind.workload)
        : undefined;

    // With externalIPs, kube-proxy already carries its traffic and controllers publish those.
    const reachable = Boolean(service.spec.externalIPs?.length);
    const impact = [
      addressless.length > 0 &&
        `${count(addressless.length, "Ingress has", "Ingresses have")} no address because of it.`,
      gateway &&
        `${describeRef(gateway)} has no address because of it. Its controller writes this Service, so set another type in that controller's settings.`,
      others.length > 0 && `It is the way in for ${count(others.length, "route")}.`,
      behind &&
        holdsNodePorts(behind.workload) &&
        "The controller already listens on ports 80 and 443 of its nodes, so it does not need this Service.",
      reachable && "Its externalIPs still carry traffic.",
    ];
    yield fault({
      severity: young || reachable ? "info" : cause.certainty === "likely" ? "warning" : "error",
      at: ["spec", "type"],
      summary: young
        ? `LoadBalancer ${nameOf(service)} is new and has no address yet.`
        : `LoadBalancer ${nameOf(service)} is pending: ${cause.short}.`,
      detail: [cause.detail, ...impact, charted?.note].filter(Boolean).join(" "),
      evidence: cause.evidence,
      related: [
        ...(behind ? [refOf(behind.workload)] : []),
        ...(chart ? [refOf(chart)] : []),
        ...(cause.related ?? []),
        ...(gateway ? [gateway] : []),
        ...[...addressless, ...others].map(refOf),
      ],
      urls: ingressUrls(snapshot, [...addressless, ...others]),
      fixes: young
        ? []
        : charted?.fixes.length
          ? charted.fixes
          : [...(cause.fixes ?? []), ...(gateway ? [] : typeFixes(snapshot, service))],
      explains: gateway && [CAUSE.address(gateway)],
      transient: young,
    });
  },
});
