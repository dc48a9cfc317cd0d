import { groupBy, only } from "@/lib/shared/collections";
import { closest, isEvidentTypo, listOf } from "@/lib/shared/text";
import { editRoute } from "@/lib/owners/edits";
import { findPort } from "@/lib/routing/backends";
import { adapterOf, ROUTE_KINDS } from "@/lib/route-kinds";
import { routesUsing } from "@/lib/route-kinds/lookups";
import type { Backend } from "@/lib/route-kinds/types";
import type { Service } from "@/lib/snapshot/objects";
import { describe, namespaceOf, refOf } from "@/lib/snapshot/refs";
import { defineIndex, type Snapshot } from "@/lib/snapshot/snapshot";
import { defineCheck, fault, notChecked } from "../define";
import { backendRulesOf, exposureOf, serviceLabel, urlsOf } from "../ingress-facts";
import { candidatesNear } from "../near-names";
import { hasUnresolvedBackend } from "../preconditions";
import { backendEdits, backendField, outcomeOf } from "./unresolved-backends";

const MOST_SUGGESTIONS = 3;

const servicesByName = defineIndex({
  id: "service-name",
  kind: "Service",
  ignoresStatus: true,
  keys: ({ metadata }) => [metadata.name],
  selections: (name) => [{ name }],
});

/** A typo, or the same name with a release's prefix or a suffix such as -svc. */
function nearMisses(snapshot: Snapshot, { namespace, name, port }: Backend): Service[] {
  const services = candidatesNear(snapshot, "Service", namespace, name).filter((service) =>
    findPort(service, port),
  );
  const typos = closest(
    name,
    services.map(({ metadata }) => metadata.name),
  );
  const extended = (long: string, short: string): boolean =>
    long.startsWith(`${short}-`) || long.endsWith(`-${short}`);
  return services
    .filter(({ metadata: { name: other } }) =>
      typos.length > 0 ? typos.includes(other) : extended(other, name) || extended(name, other),
    )
    .slice(0, MOST_SUGGESTIONS);
}

/** `api-pprod` is one letter from `api-prod`, and no typo of it. */
function namesStage(written: string, other: string): boolean {
  const shared = other.split("-");
  return written
    .split("-")
    .some((word) => !shared.includes(word) && /pro?d|sta?g|test|dev|uat/.test(word));
}

export const backendServiceMissing = defineCheck({
  id: "backend-service-missing",
  family: "Backends",
  severity: "error",
  title: "Backend Service does not exist",
  description:
    "A rule names a Service that does not exist. It is a warning for a Gateway API backend of weight 0. The finding points out a near-miss name or a namesake in another namespace. AWS `use-annotation` actions and ingress-nginx redirects need no Service.",
  remedy: "Correct the name, or create the Service.",
  subjects: ROUTE_KINDS,
  reads: ["controllers", "Service"],
  checksEarly: true,
  when: hasUnresolvedBackend,
  *run({ snapshot, object: route }) {
    // The operator that makes a predicted Ingress makes its Service too.
    if (route.notes?.predicted) return;
    for (const [label, rules] of groupBy(backendRulesOf(snapshot, route), serviceLabel)) {
      const [first] = rules;
      if (!first) continue;
      const { namespace, name } = first.backend;
      const found = snapshot.get("Service", namespace, name);
      if (found.state === "unseen") yield notChecked(`Service ${namespace}/${name}`, found.reason);
      if (found.state !== "absent") continue;

      const similar = nearMisses(snapshot, first.backend);
      const elsewhere = snapshot.find(servicesByName, name).items.slice(0, MOST_SUGGESTIONS);
      const advice = adapterOf(route).crossesNamespaces
        ? ": name that namespace in the backend, which must then be allowed to cross namespaces."
        : ", but an Ingress can only use Services in its own: move the Ingress there.";
      const outcome = outcomeOf(snapshot, route, rules);
      const hints = [
        similar.length > 0 &&
          `The namespace has ${listOf(similar.map(({ metadata }) => metadata.name))}.`,
        elsewhere.length > 0 &&
          `A Service of that name is in another namespace (${listOf(elsewhere.map(namespaceOf))})${advice}`,
      ];
      // A Service that has a route of its own is more likely a sibling than the one that was meant.
      const stem = (text: string): string => text.replace(/-(svc|service)$/, "");
      const obvious = (other: string): boolean =>
        (stem(other) === stem(name) || (isEvidentTypo(name, other) && !namesStage(name, other))) &&
        routesUsing(snapshot, namespace, other).items.length === 0;
      yield fault({
        ...outcome,
        key: label,
        at: backendField(first, "name"),
        summary: `${describe(route)} points at Service ${label}, which does not exist.`,
        detail: [outcome.detail, ...hints].filter(Boolean).join(" "),
        related: [...similar, ...elsewhere].map(refOf),
        urls: urlsOf(snapshot, rules),
        fixes: similar.map(({ metadata: { name: other } }) => ({
          slug: `use-${other}`,
          title: `Use Service ${other}`,
          plan: editRoute(snapshot, route, backendEdits(route, rules, { name: other })),
          safe: true,
          consequence:
            exposureOf(snapshot, route) ??
            (only(similar) && elsewhere.length === 0 && obvious(other)
              ? undefined
              : `Service ${other} becomes reachable at these URLs. Check that it is the app that you meant.`),
        })),
      });
    }
  },
});
