import { uniqueBy } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { ROUTE_KINDS } from "@/lib/route-kinds";
import { findPort } from "@/lib/routing/backends";
import { workloadOf } from "@/lib/routing/controllers";
import type { ObjectOf, Pod, Workload } from "@/lib/snapshot/objects";
import { nameOf, namespaceOf, refOf } from "@/lib/snapshot/refs";
import { describeLabels, matchesSelector, namespaceLabels } from "@/lib/snapshot/selectors";
import { isTcp, targetPortOf } from "@/lib/snapshot/services";
import { listAll, present, type Snapshot } from "@/lib/snapshot/snapshot";
import {
  podLabelsOf,
  podSpecOf,
  resolveTargetPort,
  templateLabels,
} from "@/lib/snapshot/workloads";
import { defineCheck, fault, notChecked } from "../define";
import {
  backendRulesOf,
  claimsFor,
  serviceLabel,
  urlsOf,
  type BackendRule,
} from "../ingress-facts";
import { membersOf } from "./service-members";

type Policy = ObjectOf<"NetworkPolicy">;
type Allowance = NonNullable<NonNullable<Policy["spec"]>["ingress"]>[number];

function allowsPort({ ports = [] }: Allowance, target: Pod | Workload, wanted: number): boolean {
  return (
    ports.length === 0 ||
    ports.filter(isTcp).some(({ port, endPort }) => {
      const first = port === undefined ? wanted : resolveTargetPort(target, port);
      return first !== undefined && first <= wanted && wanted <= (endPort ?? first);
    })
  );
}

/** An ipBlock may cover the controller's pods, so it counts as allowing them. */
function mayAllowSource(
  snapshot: Snapshot,
  policy: Policy,
  { from = [] }: Allowance,
  controller: Workload,
): boolean {
  const home = namespaceOf(controller);
  return (
    from.length === 0 ||
    from.some(({ ipBlock, podSelector, namespaceSelector }) => {
      if (ipBlock) return true;
      if (!matchesSelector(templateLabels(controller), podSelector)) return false;
      if (!namespaceSelector) return home === namespaceOf(policy);
      const namespace = snapshot.get("Namespace", undefined, home);
      return (
        namespace.state === "unseen" ||
        matchesSelector(namespaceLabels(home, present(namespace)), namespaceSelector)
      );
    })
  );
}

const keyOf = (rule: BackendRule): string => `${serviceLabel(rule)}:${rule.backend.port}`;

export const backendNetworkPolicy = defineCheck({
  id: "backend-network-policy",
  family: "Backends",
  severity: "warning",
  title: "NetworkPolicy blocks the controller",
  description:
    "NetworkPolicies isolate a backend's pods and none admits the controller's pods on the target port. It is a warning because enforcement depends on the network plugin, whose own policy kinds we do not read. Egress policies, `ipBlock` rules, controllers on the host network and the proxies that a Gateway API implementation makes for each Gateway are not checked.",
  remedy:
    "Add a rule with a `namespaceSelector` for the controller's namespace and a `podSelector` for its pods.",
  subjects: ROUTE_KINDS,
  reads: ["controllers", "NetworkPolicy", "Pod", "Service"],
  needs: ["workloads", "Service"],
  *run({ snapshot, object: route }) {
    for (const rule of uniqueBy(backendRulesOf(snapshot, route), keyOf)) {
      const policies = listAll(snapshot, "NetworkPolicy", rule.backend.namespace);
      if (policies.items.length === 0) {
        if (policies.unseen) return yield notChecked("NetworkPolicies", policies.unseen);
        continue;
      }
      const [controller] = claimsFor(snapshot, route).controllers;
      if (controller?.gateway)
        return yield notChecked(
          "Whether NetworkPolicies admit the proxy of a Gateway",
          "its implementation makes those pods, and we do not follow them.",
        );
      const source = controller && workloadOf(snapshot, controller);
      if (!source || podSpecOf(source).hostNetwork) return;

      const service = present(snapshot.get("Service", rule.backend.namespace, rule.backend.name));
      const port = service && findPort(service, rule.backend.port, true);
      const target = service && port && membersOf(snapshot, service)[0]?.sample;
      const number = target && resolveTargetPort(target, targetPortOf(port));
      if (!service || !target || !number || podSpecOf(target).hostNetwork) continue;

      const isolating = policies.items.filter(
        ({ spec }) =>
          (!spec?.policyTypes?.length || spec.policyTypes.includes("Ingress")) &&
          matchesSelector(podLabelsOf(target), spec?.podSelector),
      );
      const admitted = isolating.some((policy) =>
        policy.spec?.ingress?.some(
          (allowance) =>
            allowsPort(allowance, target, number) &&
            mayAllowSource(snapshot, policy, allowance, source),
        ),
      );
      if (isolating.length === 0 || admitted) continue;
      if (policies.unseen)
        return yield notChecked(
          "Other NetworkPolicies, which may admit the controller",
          policies.unseen,
        );
      yield fault({
        key: keyOf(rule),
        at: route.kind === "Ingress" ? rule.field : rule.backends[0].field,
        summary: `A NetworkPolicy blocks the controller from Service ${nameOf(service)}.`,
        detail: `${listOf(isolating.map(({ metadata }) => metadata.name))} isolate its pods, and no rule admits port ${number} from namespace ${namespaceOf(source)}, pods ${describeLabels(templateLabels(source))}. A podSelector alone means the policy's own namespace. Where policies are enforced, requests time out with 504, unless a policy of the network plugin itself admits them.`,
        evidence: isolating.map((policy) => ({
          object: refOf(policy),
          field: ["spec", "ingress"],
        })),
        related: [refOf(service), refOf(source)],
        urls: urlsOf(snapshot, [rule]),
      });
    }
  },
});
