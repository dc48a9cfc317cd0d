import { qualifiedName, type ObjectRef } from "@/lib/snapshot/refs";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { rulesOf, type RouteObject } from "@/lib/route-kinds";
import type { Match, WeightedBackend } from "@/lib/route-kinds/types";
import { modelOf } from "./models";
import { compareText } from "@/lib/shared/text";
import { defineQuery, type Snapshot } from "@/lib/snapshot/snapshot";
import { claimsOf, whyUnclaimed } from "./claims";
import { urlSearchOf } from "./search";
import type { Route } from "./types";

export function routesOf(snapshot: Snapshot, route: RouteObject): Route[] {
  const { controllers, unseen } = claimsOf(snapshot, route);
  const reason = unseen
    ? `We cannot tell which controller takes it: ${unseen}`
    : controllers.length === 0
      ? whyUnclaimed(snapshot, route)
      : undefined;
  return rulesOf(route).flatMap((rule): Route[] =>
    controllers.length === 0
      ? [{ rule, match: "unknown", state: "unclaimed", reason }]
      : controllers.map((controller) => ({
          rule,
          controller: controller.name,
          ...modelOf(controller).read(snapshot, controller, route, rule),
        })),
  );
}

const routeTable = defineQuery(
  "routes",
  () => "",
  (snapshot): Route[] =>
    allRoutes(snapshot)
      .items.flatMap((route) => routesOf(snapshot, route))
      .sort(
        (a, b) =>
          compareText(a.rule.host || "~", b.rule.host || "~") ||
          compareText(a.rule.path, b.rule.path),
      ),
);

/** By host and then path, hostless rules last. `q` is words, or a URL. */
export function listRoutes(
  snapshot: Snapshot,
  { namespace, q }: { namespace?: string; q?: string } = {},
): Route[] {
  const words = q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const byUrl = urlSearchOf(snapshot, q);
  return routeTable(snapshot).filter(({ rule, controller = "" }) => {
    if (namespace && rule.source.namespace !== namespace) return false;
    if (words.length === 0 || byUrl?.finds(rule)) return true;
    const services = rule.backends.map(({ service, other }) => (service ?? other)?.name).join(" ");
    const text =
      `${rule.host}${rule.path} ${qualifiedName(rule.source)} ${services} ${controller}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export interface PublicRoute extends Omit<Route, "rule" | "by" | "cause"> {
  host: string;
  path: string;
  pathType: string;
  matches?: readonly Match[];
  condition?: string;
  source: ObjectRef;
  /** The same as `source`, under the name that it was released with. */
  ingress: ObjectRef;
  service?: string;
  port?: number | string;
  /** Given when `service` and `port` do not say it all. */
  backends?: {
    service?: string;
    port?: number | string;
    other?: WeightedBackend["other"];
    weight: number;
  }[];
}

export function publicRoute({ rule, by: _winner, cause: _cause, ...reading }: Route): PublicRoute {
  const { host, path, pathType, matches, condition, source, backend, backends } = rule;
  const isPlain =
    backends.length < 2 && backends.every(({ other, weight }) => !other && weight > 0);
  return {
    host,
    path,
    pathType,
    matches: matches?.length ? matches : undefined,
    condition,
    source,
    ingress: source,
    service: backend && qualifiedName(backend),
    port: backend?.port,
    backends: isPlain
      ? undefined
      : backends.map(({ service, other, weight }) => ({
          service: service && qualifiedName(service),
          port: service?.port,
          other,
          weight,
        })),
    ...reading,
  };
}
