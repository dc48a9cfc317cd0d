/** Which routes and controllers a host concerns. */
import type { RouteObject } from "@/lib/route-kinds";
import { aliasingIngresses } from "@/lib/route-kinds/ingress/lookups";
import { routesOnHost } from "@/lib/route-kinds/lookups";
import { flatMap, uniqueBy } from "@/lib/shared/collections";
import { defineQuery, type Snapshot } from "@/lib/snapshot/snapshot";
import { claimsOf } from "../claims";
import { runningControllers } from "../controllers";
import { gatewayRoutesOnHost, hostnamesCovering } from "../gateway-api";
import { MODELS, modelOf } from "../models";
import type { Controller } from "../types";

/** The host and its own wildcard count for every kind. Only the Gateway API's wildcards go deeper. */
const SHALLOW_NAMES = 2;

function mostSpecific(snapshot: Snapshot, host: string): [string, readonly RouteObject[]] {
  for (const [depth, name] of hostnamesCovering(host).entries()) {
    const routes =
      depth < SHALLOW_NAMES
        ? routesOnHost(snapshot, name).items
        : gatewayRoutesOnHost(snapshot, name);
    if (routes.length > 0) return [name, routes];
  }
  return [host, []];
}

/** The most specific name with routes that covers the host: itself, or a wildcard. */
export function namingHost(snapshot: Snapshot, host: string): string {
  return mostSpecific(snapshot, host)[0];
}

/** The routes under that name. */
export function routesNaming(snapshot: Snapshot, host: string): readonly RouteObject[] {
  return mostSpecific(snapshot, host)[1];
}

function controllersOf(snapshot: Snapshot, routes: readonly RouteObject[]): Controller[] {
  return uniqueBy(
    flatMap(routes, (route) => claimsOf(snapshot, route).controllers),
    ({ id }) => id,
  );
}

const controllersOnHost = defineQuery(
  "controllers-on-host",
  (host: string | undefined) => host ?? "(aliases)",
  (snapshot: Snapshot, host: string | undefined): Controller[] =>
    controllersOf(
      snapshot,
      (host === undefined ? aliasingIngresses(snapshot) : routesOnHost(snapshot, host)).items,
    ),
);

const controllersOnDeepWildcard = defineQuery(
  "controllers-on-deep-wildcard",
  (name: string) => name,
  (snapshot: Snapshot, name: string) =>
    controllersOf(snapshot, gatewayRoutesOnHost(snapshot, name)),
);

export function controllersListening(snapshot: Snapshot, hostname?: string): Controller[] {
  return flatMap(MODELS, (model) => model.listening?.(snapshot, hostname) ?? []);
}

/** Those that name the host come first, so that their answer beats another's catch-all. */
export function controllersFor(
  snapshot: Snapshot,
  host: string,
): { serving: Controller[]; naming: Set<string> } {
  const names = hostnamesCovering(host);
  const named = [
    ...flatMap(names, (name, depth) =>
      (depth < SHALLOW_NAMES ? controllersOnHost : controllersOnDeepWildcard)(snapshot, name),
    ),
    ...flatMap(names, (name) => controllersListening(snapshot, name)),
  ];
  const rest = [
    ...MODELS.flatMap((model) => model.inferForHost?.(snapshot, host) ?? []),
    ...controllersOnHost(snapshot, ""),
    ...runningControllers(snapshot).items,
    ...controllersOnHost(snapshot, undefined),
    ...controllersListening(snapshot, ""),
  ];
  return {
    serving: uniqueBy([...named, ...rest], ({ id }) => id),
    naming: new Set(named.map(({ id }) => id)),
  };
}

/** Whether a rule or a listener names the host, or a controller takes it as an alias or a www twin. */
export function isNamed(snapshot: Snapshot, host: string): boolean {
  return (
    routesNaming(snapshot, host).length > 0 ||
    hostnamesCovering(host).some((name) => controllersListening(snapshot, name).length > 0) ||
    controllersOnHost(snapshot, undefined).some((controller) =>
      modelOf(controller).hasOtherName?.(snapshot, controller, host),
    )
  );
}
