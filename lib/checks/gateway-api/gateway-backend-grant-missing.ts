import { groupBy } from "@/lib/shared/collections";
import { describeMissingGrant, GATEWAY_ROUTE_KINDS, mayRefer } from "@/lib/routing/gateway-api";
import { describe, namespaceOf, qualifiedName, refOf } from "@/lib/snapshot/refs";
import { backendField, outcomeOf } from "../backends/unresolved-backends";
import { defineCheck, fault, notChecked } from "../define";
import { backendRulesOf, exposureOf, urlsOf } from "../ingress-facts";
import { grantFix } from "./grant-fix";

export const gatewayBackendGrantMissing = defineCheck({
  id: "gateway-backend-grant-missing",
  family: "Backends",
  severity: "error",
  title: "Backend in another namespace has no ReferenceGrant",
  description:
    "An HTTPRoute or GRPCRoute names a Service in another namespace, and no ReferenceGrant there allows it. Grants add up, so any one that fits is enough. The fix grants that one Service to the route's kind and namespace, and is never safe.",
  remedy: "Create a ReferenceGrant in the Service's namespace.",
  subjects: GATEWAY_ROUTE_KINDS,
  reads: ["routing"],
  *run({ snapshot, object: route }) {
    const foreign = backendRulesOf(snapshot, route).filter(
      ({ backend }) => backend.namespace !== namespaceOf(route),
    );
    for (const [key, rules] of groupBy(foreign, ({ backend }) => qualifiedName(backend))) {
      const [first] = rules;
      if (!first) continue;
      const { namespace, name } = first.backend;
      const target = { group: "", kind: "Service", namespace, name } as const;
      const granted = mayRefer(snapshot, refOf(route), target);
      if (granted.state === "unseen")
        yield notChecked(`The ReferenceGrant for Service ${key}`, granted.reason);
      // A Service that does not exist is more likely meant to be elsewhere.
      if (
        granted.state !== "refused" ||
        snapshot.get("Service", namespace, name).state === "absent"
      )
        continue;
      const outcome = outcomeOf(snapshot, route, rules);
      yield fault({
        ...outcome,
        key,
        at: backendField(first, "namespace"),
        summary: `${describe(route)} has no ReferenceGrant for Service ${key}.`,
        detail: `${outcome.detail} ${describeMissingGrant(refOf(route), target)}`,
        related: [{ kind: "Service", namespace, name }],
        urls: urlsOf(snapshot, rules),
        fixes: [
          grantFix(
            snapshot,
            refOf(route),
            target,
            `expose any port of that Service through a Gateway. ${exposureOf(snapshot, route) ?? ""}`.trim(),
          ),
        ],
      });
    }
  },
});
