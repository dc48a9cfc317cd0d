import { append, groupBy, perObject, unique } from "@/lib/shared/collections";
import type { Ingress } from "@/lib/snapshot/objects";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { isClaimedBy } from "../../claims";
import { defineControllerQuery } from "../../controller-query";
import { ingressesOnHost } from "@/lib/route-kinds/ingress/lookups";
import { routesOfKindOnHost } from "@/lib/route-kinds/lookups";
import { gatewayRoutesOnHost, hostnamesCovering } from "../../gateway-api";
import { ruleKey, wildcardOf } from "../../rules";
import type { Rule } from "@/lib/route-kinds/types";
import { claimByIngressProvider } from "./claim";
import { ingressRouters } from "./providers/ingress/routers";
import { nginxRouters } from "./providers/nginx/routers";
import { crdRouters, isNested } from "./providers/crd/routers";
import { traefikGatewaysOf } from "./providers/gateway/listeners";
import { gatewayRouters } from "./providers/gateway/routers";
import { leadOf } from "./matcher";
import type { Router } from "./routers";
import type { Traefik } from "./config/settings";

/** The routers of one host, by the literal text that their paths start with. */
export interface HostTable {
  routers: Router[];
  byLead: Map<string, Router[]>;
  leadLengths: number[];
  /** Those that name a host and a TLS option that does not exist. */
  tlsBreakers: Router[];
}

export function isServedByIngressProvider(
  snapshot: Snapshot,
  traefik: Traefik,
  ingress: Ingress,
): boolean {
  return (
    isClaimedBy(snapshot, traefik, ingress) &&
    (!traefik.settings.nginx ||
      claimByIngressProvider(snapshot, traefik, ingress).state === "claimed")
  );
}

function tableFrom(routers: Router[]): HostTable {
  const byLead = groupBy(routers, ({ matcher }) => leadOf(matcher));
  return {
    routers,
    byLead,
    leadLengths: unique([...byLead.keys()].map(({ length }) => length)),
    tlsBreakers: routers.filter(({ breaksTls, rule }) => breaksTls && rule?.host),
  };
}

function hasGateways(snapshot: Snapshot, traefik: Traefik): boolean {
  return (
    traefik.settings.gateway !== undefined &&
    traefikGatewaysOf(snapshot, traefik).listeners.size > 0
  );
}

const gatewayTableOf = defineControllerQuery(
  "traefik-gateway-host",
  (host) => host,
  (snapshot: Snapshot, traefik: Traefik, host: string): HostTable =>
    tableFrom(
      gatewayRoutesOnHost(snapshot, host)
        .filter((route) => isClaimedBy(snapshot, traefik, route))
        .flatMap((route) => gatewayRouters(snapshot, traefik, route, host)),
    ),
);

/** The routers of the rules that are written for this host, wildcard or "", by every provider. */
export const tableOf = defineControllerQuery(
  "traefik-host",
  (host) => host,
  (snapshot: Snapshot, traefik: Traefik, host: string): HostTable =>
    tableFrom([
      ...ingressesOnHost(snapshot, host)
        .items.filter((ingress) => isServedByIngressProvider(snapshot, traefik, ingress))
        .flatMap((ingress) => ingressRouters(ingress, host, traefik.settings)),
      ...nginxRouters(snapshot, traefik, host),
      ...routesOfKindOnHost(snapshot, "IngressRoute", host)
        .items.filter((route) => isClaimedBy(snapshot, traefik, route) && !isNested(traefik, route))
        .flatMap((route) => crdRouters(snapshot, traefik, route, host)),
      ...(hasGateways(snapshot, traefik) ? gatewayTableOf(snapshot, traefik, host).routers : []),
    ]),
);

/** One routing table holds them all: a wildcard or hostless rule competes with a named one. */
export function tablesFor(snapshot: Snapshot, traefik: Traefik, host: string): HostTable[] {
  const names = unique([host, wildcardOf(host) ?? "", ""]);
  // Only a Gateway API wildcard stands for more than one label.
  const deeper = hasGateways(snapshot, traefik)
    ? hostnamesCovering(host).filter((name) => !names.includes(name))
    : [];
  return [
    ...names.map((name) => tableOf(snapshot, traefik, name)),
    ...deeper.map((name) => gatewayTableOf(snapshot, traefik, name)),
  ];
}

/** Every router that could match the path, and few that could not. */
export function routersNear(tables: readonly HostTable[], path: string): Router[] {
  const lowered = path.toLowerCase();
  const near: Router[] = [];
  for (const { byLead, leadLengths } of tables) {
    for (const length of leadLengths) {
      if (length > lowered.length) continue;
      for (const router of byLead.get(lowered.slice(0, length)) ?? []) near.push(router);
    }
  }
  return near;
}

const byRule = perObject(({ routers }: HostTable) => {
  const groups = new Map<string, Router[]>();
  for (const router of routers)
    if (router.rule && !router.auxiliary) append(groups, ruleKey(router.rule), router);
  return groups;
});

export function routersOfRule(table: HostTable, rule: Rule): Router[] {
  return byRule(table).get(ruleKey(rule)) ?? [];
}
