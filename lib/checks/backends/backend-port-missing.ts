import { groupBy } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { editRoute } from "@/lib/owners/edits";
import { ROUTE_KINDS } from "@/lib/route-kinds";
import { findPort } from "@/lib/routing/backends";
import { isNginx } from "@/lib/routing/models/nginx";
import { describe, refOf } from "@/lib/snapshot/refs";
import { describePort, isTcp, portsOf, targetPortOf } from "@/lib/snapshot/services";
import { present } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault } from "../define";
import { backendRulesOf, claimsFor, exposureOf, serviceLabel, urlsOf } from "../ingress-facts";
import { hasUnresolvedBackend } from "../preconditions";
import { looksLikeWeb } from "./pod-ports";
import { backendEdits, backendField, outcomeOf } from "./unresolved-backends";

const MOST_CHOICES = 20;

export const backendPortMissing = defineCheck({
  id: "backend-port-missing",
  family: "Backends",
  severity: "error",
  title: "Backend port does not exist",
  description:
    "A rule names a port that its Service does not list. ingress-nginx also accepts a port that equals a `targetPort`, and needs no port on an ExternalName Service.",
  remedy: "Use one of the Service's ports.",
  subjects: ROUTE_KINDS,
  reads: ["controllers", "Service"],
  needs: ["Service"],
  checksEarly: true,
  when: hasUnresolvedBackend,
  *run({ snapshot, object: route }) {
    const { controllers } = claimsFor(snapshot, route);
    const acceptsTargetPort = route.kind === "Ingress" && controllers.every(isNginx);
    for (const [key, rules] of groupBy(
      backendRulesOf(snapshot, route),
      (rule) => `${serviceLabel(rule)}:${rule.backend.port}`,
    )) {
      const [first] = rules;
      const service =
        first && present(snapshot.get("Service", first.backend.namespace, first.backend.name));
      if (!first || !service || service.spec?.type === "ExternalName") continue;
      const { port } = first.backend;
      if (port === undefined || findPort(service, port, acceptsTargetPort)) continue;

      const offered = portsOf(service).filter(isTcp);
      const meant = offered.filter((candidate) => targetPortOf(candidate) === port);
      const choices = meant.length > 0 ? meant : offered;
      // Ray's other ports speak other protocols, and are worse to expose than the dashboard.
      const isRayHead = service.spec?.selector?.["ray.io/node-type"] === "head";
      const outcome = outcomeOf(snapshot, route, rules);
      yield fault({
        ...outcome,
        key,
        at: backendField(first, "port"),
        summary: `Service ${serviceLabel(first)} has no port ${port}, which ${describe(route)} asks for.`,
        detail: `${outcome.detail} The Service offers ${listOf(offered.map(describePort)) || "no TCP port"}.${meant.length > 0 ? ` ${port} is a targetPort, which this controller does not accept.` : ""}`,
        evidence: [{ object: refOf(service), field: ["spec", "ports"] }],
        urls: urlsOf(snapshot, rules),
        fixes: choices
          .filter(({ name }) => !isRayHead || name === "dashboard" || name === "serve")
          .slice(0, MOST_CHOICES)
          .map((choice) => ({
            slug: `use-port-${choice.port}`,
            title: `Use port ${describePort(choice)}`,
            plan: editRoute(snapshot, route, backendEdits(route, rules, { port: choice.port })),
            safe: true,
            consequence:
              exposureOf(snapshot, route) ??
              (choices.length === 1 && !isRayHead && (meant.length > 0 || looksLikeWeb(choice))
                ? undefined
                : `Port ${describePort(choice)} becomes reachable at these URLs.`),
          })),
        symptomOf: [CAUSE.port(service.metadata)],
      });
    }
  },
});
