import type { GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import type { Rule } from "@/lib/route-kinds/types";
import { USUAL_PORTS } from "@/lib/routing/request";
import type { IngressRoute } from "@/lib/snapshot/objects";
import { refKey } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { listenerOriginOf, type Listener } from "../../gateway-api";
import type { Origin } from "../../types";
import { outsidePortOf } from "./config/entry-points";
import type { Traefik } from "./config/settings";
import { joins } from "./loading";
import { traefikGatewaysOf } from "./providers/gateway/listeners";

/** A listener names the port of an entry point, and users dial that of the Service in front. */
export function gatewayOriginOf(
  snapshot: Snapshot,
  traefik: Traefik,
  route: GatewayRoute,
  rule: Rule,
): Origin | undefined {
  const { gateways, listeners } = traefikGatewaysOf(snapshot, traefik);
  const works = ({ key }: Listener): boolean => "entryPoint" in (listeners.get(key) ?? {});
  const origin =
    listenerOriginOf(snapshot, route, rule, works) ??
    listenerOriginOf(snapshot, route, rule, ({ gateway }) => gateways.has(refKey(gateway)));
  const { entryPoints, exposure } = traefik.settings;
  const entryPoint = entryPoints.find(({ port }) => port === origin?.port);
  return (
    origin && {
      ...origin,
      port: entryPoint ? outsidePortOf(snapshot, exposure, entryPoint) : origin.port,
    }
  );
}

/** Undefined where the route's own fields say enough. */
export function ingressRouteOriginOf(
  snapshot: Snapshot,
  { settings: { entryPoints, exposure } }: Traefik,
  { spec }: IngressRoute,
  { host }: Rule,
): Origin | undefined {
  if (!host || !spec?.entryPoints?.length) return undefined;
  const origins = entryPoints
    .filter((entryPoint) => joins(spec, entryPoint))
    .map((entryPoint): Origin => ({
      scheme: spec.tls || entryPoint.tls ? "https" : "http",
      host,
      port: outsidePortOf(snapshot, exposure, entryPoint),
    }));
  return (
    origins.find(({ scheme, port }) => port === USUAL_PORTS[scheme]) ??
    origins.find(({ port }) => port)
  );
}
