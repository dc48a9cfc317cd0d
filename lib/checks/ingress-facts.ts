import { rulesOf, type RouteObject } from "@/lib/route-kinds";
import { perObject, unique, rememberLast } from "@/lib/shared/collections";
import { claimsOf, claimsOfUnstored, isClaimedBy, type Claims } from "@/lib/routing/claims";
import {
  isNginx,
  loadIngress,
  readIngress,
  type NginxController,
  type ParsedIngress,
} from "@/lib/routing/models/nginx";
import { exampleUrl } from "@/lib/routing/examples";
import { isGatewayRoute } from "@/lib/routing/gateway-api";
import { parentsOf } from "@/lib/route-kinds/gateway-api/route";
import { isRayDashboard } from "@/lib/routing/ray-dashboard";
import type { Backend, Rule, WeightedBackend } from "@/lib/route-kinds/types";
import type { Controller } from "@/lib/routing/types";
import type { Edit } from "@/lib/snapshot/changes";
import type { Ingress } from "@/lib/snapshot/objects";
import { annotationPath, namespaceOf, nameOf, qualifiedName } from "@/lib/snapshot/refs";
import { listAll, defineQuery, type Snapshot } from "@/lib/snapshot/snapshot";
import { dashboardWarning } from "./dashboard-warning";

export const MOST_URLS = 5;

function isInSnapshot(snapshot: Snapshot, route: RouteObject): boolean {
  return (
    !route.notes?.predicted ||
    snapshot.get(route.kind, namespaceOf(route), route.metadata.name).state === "present"
  );
}

/** Works for a planned Ingress too, which is not in the snapshot and so is not cached. */
export function claimsFor(snapshot: Snapshot, route: RouteObject): Claims {
  return isInSnapshot(snapshot, route)
    ? claimsOf(snapshot, route)
    : claimsOfUnstored(snapshot, route);
}

export interface NginxIngress {
  controller: NginxController;
  loaded: ParsedIngress;
}

/** How ingress-nginx reads the Ingress, if it takes it. With two instances, the first speaks. */
export function nginxIngressOf(snapshot: Snapshot, ingress: Ingress): NginxIngress | undefined {
  return isInSnapshot(snapshot, ingress)
    ? storedNginxIngress(snapshot, ingress)
    : readNginxIngress(snapshot, ingress);
}

// Nearly every check starts with this, so it is one lookup rather than two.
const storedNginxIngress = defineQuery("nginx-ingress", nameOf, readNginxIngress);

function readNginxIngress(snapshot: Snapshot, ingress: Ingress): NginxIngress | undefined {
  const controller = claimsFor(snapshot, ingress).controllers.find(isNginx);
  if (!controller) return undefined;
  const loaded = isInSnapshot(snapshot, ingress)
    ? loadIngress(snapshot, controller, ingress)
    : readIngress(snapshot, controller.settings, ingress);
  return { controller, loaded };
}

export function nginxKey({ controller }: NginxIngress, name: string): string {
  return `${controller.settings.prefix}/${name}`;
}

export function setAnnotation(key: string, value: string | undefined): Edit {
  return { path: annotationPath(key), value };
}

export function setRuleField(rule: Rule, field: "path" | "pathType", value: string): Edit {
  return { path: [...rule.field, field], value };
}

export function urlsOf(snapshot: Snapshot, rules: readonly Rule[]): string[] {
  return unique(rules.slice(0, MOST_URLS).map((rule) => exampleUrl(snapshot, rule)));
}

export function ingressUrls(snapshot: Snapshot, routes: readonly RouteObject[]): string[] {
  return urlsOf(snapshot, routes.slice(0, MOST_URLS).flatMap(rulesOf));
}

/** A rule with just one of its Services. */
export type BackendRule = Rule & { backend: Backend; backends: readonly [WeightedBackend] };

/** Each rule once for each Service that it needs. Under an ingress-nginx redirect, it needs none. */
export function backendRulesOf(snapshot: Snapshot, route: RouteObject): readonly BackendRule[] {
  if (route.kind === "Ingress")
    return rulesNeedingBackend(route, nginxIngressOf(snapshot, route)?.loaded.values);
  // A mesh route, or one that another delegates to, meets no request from outside by itself.
  return isGatewayRoute(route) && parentsOf(route).length === 0 ? [] : rulesByBackend(route);
}

const rulesByBackend = perObject((route: RouteObject): BackendRule[] =>
  rulesOf(route).flatMap((rule) =>
    rule.backends.flatMap((target): BackendRule[] =>
      target.service ? [{ ...rule, backend: target.service, backends: [target] }] : [],
    ),
  ),
);

/** The Service's name, with its namespace if that is not the route's. */
export function serviceLabel({ source, backend }: BackendRule): string {
  return backend.namespace === source.namespace ? backend.name : qualifiedName(backend);
}

const rulesNeedingBackend = rememberLast(
  (ingress: Ingress, values: ParsedIngress["values"] | undefined): readonly BackendRule[] => {
    if (
      values?.has("permanent-redirect") ||
      values?.has("temporal-redirect") ||
      /^https?:\/\//.test(values?.get("rewrite-target") ?? "")
    )
      return [];
    // A snippet that always returns needs no backend either, and we do not run snippets.
    if (
      /(^|[;\n])\s*(return|proxy_pass)\b/.test(
        `${values?.get("configuration-snippet") ?? ""};${values?.get("server-snippet") ?? ""}`,
      )
    )
      return [];
    return rulesOf(ingress).filter((rule): rule is BackendRule => rule.backend !== undefined);
  },
);

/** Reads every Ingress, so call it only once a fault is found. */
export function ingressesClaimedBy(snapshot: Snapshot, controller: Controller): Ingress[] {
  return listAll(snapshot, "Ingress").items.filter((ingress) =>
    isClaimedBy(snapshot, controller, ingress),
  );
}

export function leadsToRayDashboard(snapshot: Snapshot, route: RouteObject): boolean {
  return rulesOf(route).some(({ backends }) =>
    backends.some(({ service }) => isRayDashboard(snapshot, service)),
  );
}

/** The warning that goes with any fix that makes this Ingress answer. */
export function exposureOf(snapshot: Snapshot, route: RouteObject): string | undefined {
  if (leadsToRayDashboard(snapshot, route)) return dashboardWarning(snapshot, route);
  const isArgo = route.metadata.ownerReferences?.some(({ kind }) => kind === "ArgoCD");
  return isArgo ? "Argo CD becomes reachable by anyone who can reach the controller." : undefined;
}
