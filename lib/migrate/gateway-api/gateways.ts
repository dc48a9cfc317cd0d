import { GATEWAY_GROUP } from "@/lib/route-kinds/gateway-api/route";
import { allGateways, type Gateway } from "@/lib/routing/gateway-api";
import type { NginxController } from "@/lib/routing/models/nginx";
import { USUAL_PORTS } from "@/lib/routing/request";
import { groupBy } from "@/lib/shared/collections";
import type { ObjectRef } from "@/lib/snapshot/refs";
import { broaderNames } from "../choose-hosts";
import { nameFrom, originOf, type Output } from "../output";
import { isBroad, type Conversion, type Home, type Scheme, type Site } from "../site";
import type { Target } from "../target";
import { referTo } from "./grants";

export type WrittenListener = NonNullable<NonNullable<Gateway["spec"]>["listeners"]>[number];

/** A Gateway and the hosts whose DNS will point at it. */
export interface Placement {
  gateway: ObjectRef;
  listeners: readonly WrittenListener[];
  sites: Site[];
  /** Missing for a Gateway that is not ours to write. */
  home?: Home;
}

const MOST_LISTENERS = 64;

/** As ingress-nginx takes Ingresses from all of them. */
const allowedRoutes = { namespaces: { from: "All" } };

/** Traefik wants the port of an entry point, not that of its Service. */
export function portFor({ entryPoints }: Target, scheme: Scheme): number {
  return entryPoints?.[scheme]?.port ?? USUAL_PORTS[scheme];
}

function needsListener({ certificate, clientCa, passthrough, rules }: Site): boolean {
  const hasOwn = certificate && (!certificate.isDefault || clientCa);
  return Boolean(passthrough ?? (hasOwn && rules.length > 0));
}

interface Draft {
  home: Home;
  /** By hostname, with the listener for plain HTTP under "http". */
  listeners: Map<string, WrittenListener>;
  sites: Site[];
}

/** A Gateway that an earlier migration wrote keeps its listeners, since they serve other hosts. */
function draftOf({ snapshot, target }: Conversion, first: Home, serial: number): Draft {
  const ending = serial === 1 ? "" : `-${serial}`;
  const origin = first.origin + (ending && `, part ${serial}`);
  const earlier = allGateways(snapshot).items.find(
    (gateway) =>
      originOf(gateway) === origin && gateway.spec?.gatewayClassName === target.gatewayClass,
  );
  const { name = first.name + ending, namespace = first.namespace } = earlier?.metadata ?? {};
  const http = { name: "http", port: portFor(target, "http"), protocol: "HTTP", allowedRoutes };
  const keyOf = ({ protocol, port, hostname = "" }: WrittenListener): string =>
    port === portFor(target, "https") ? hostname : `${protocol} ${port} ${hostname}`;
  return {
    home: { name, namespace, origin },
    listeners: new Map(
      [http, ...(earlier?.spec?.listeners ?? [])].map((each) => [keyOf(each), each]),
    ),
    sites: [],
  };
}

function addListener({ target }: Conversion, output: Output, draft: Draft, site: Site): void {
  const { host, certificate, passthrough } = site;
  const hostname = needsListener(site) ? host : "";
  const from = { group: GATEWAY_GROUP, kind: "Gateway", namespace: draft.home.namespace };
  const tls = passthrough
    ? { mode: "Passthrough" }
    : certificate && {
        certificateRefs: [
          { group: "", kind: "Secret", ...referTo(output, [site], from, certificate.secret) },
        ],
      };
  draft.listeners.set(hostname, {
    // Dots stay, so that no two hosts share a name.
    name: [passthrough ? "tls" : "https", hostname.replace("*", "wildcard")]
      .filter(Boolean)
      .join("-"),
    hostname: hostname || undefined,
    port: portFor(target, "https"),
    protocol: passthrough ? "TLS" : "HTTPS",
    tls,
    allowedRoutes,
  });
}

function firstHomeOf(
  { target }: Conversion,
  controller: NginxController,
  [site]: readonly Site[],
): Home {
  const proxy = target.standIns.some(({ kind }) => kind === "Deployment")
    ? undefined
    : target.traefik;
  return {
    namespace: (proxy?.workload ?? controller.workload ?? site?.home)?.namespace ?? "default",
    name: nameFrom(controller.settings.ingressClass, "to", target.gatewayClass ?? "")
      .slice(0, 55)
      .replace(/-$/, ""),
    origin: `${controller.workload ? `${controller.workload.namespace}/${controller.workload.name}` : controller.settings.controllerClass}, to ${target.gatewayClass}`,
  };
}

function newGateways(
  conversion: Conversion,
  output: Output,
  controller: NginxController,
  sites: Site[],
): Placement[] {
  const first = firstHomeOf(conversion, controller, sites);
  const drafts = [draftOf(conversion, first, 1)];
  const next = (): Draft => draftOf(conversion, first, drafts.length + 1);
  for (let earlier = next(); earlier.listeners.size > 1; earlier = next()) drafts.push(earlier);

  // A wildcard must share a Gateway with the guarded hosts under it, and an alias with its host.
  const broad = new Set(sites.filter(isBroad).map(({ host }) => host));
  const isTied = (site: Site): boolean =>
    isBroad(site) || (site.isGuarded && broaderNames(site.host).some((name) => broad.has(name)));
  const families = [...groupBy(sites, ({ server }) => server).values()].sort(
    (a, b) => Number(b.some(isTied)) - Number(a.some(isTied)),
  );
  // One place stays free for the listener with the default certificate.
  const room = MOST_LISTENERS - 1;
  for (const family of families) {
    for (let start = 0; start < family.length; start += room - 1) {
      const some = family.slice(start, start + room - 1);
      const hosts = some.filter(needsListener).map(({ host }) => host);
      const fits = ({ listeners }: Draft): boolean =>
        listeners.size -
          Number(listeners.has("")) +
          hosts.filter((host) => !listeners.has(host)).length <=
        room;
      const draft =
        drafts.find((each) => hosts.some((host) => each.listeners.has(host)) && fits(each)) ??
        drafts.find(fits) ??
        next();
      if (!drafts.includes(draft)) drafts.push(draft);
      draft.sites.push(...some);
      for (const site of some)
        if (needsListener(site) || (site.certificate && site.rules.length > 0))
          addListener(conversion, output, draft, site);
    }
  }

  return drafts.flatMap(({ home, listeners: byKey, sites: own }): Placement | [] => {
    const served = own.filter(({ rules, passthrough }) => passthrough ?? rules.length > 0);
    if (served.length === 0) return [];
    const listeners = [...byKey.values()];
    const spec = { gatewayClassName: conversion.target.gatewayClass, listeners };
    const name = output.add(served, "Gateway", home, "", spec);
    return {
      gateway: { kind: "Gateway", namespace: home.namespace, name },
      listeners,
      sites: own,
      home,
    };
  });
}

/** Each controller gets Gateways of its own, so that an internal one stays apart from a public one. */
export function placeSites(conversion: Conversion, output: Output, sites: Site[]): Placement[] {
  const { gateway } = conversion.target;
  if (gateway) {
    const { namespace, name } = gateway.metadata;
    return [
      {
        gateway: { kind: "Gateway", namespace, name },
        listeners: gateway.spec?.listeners ?? [],
        sites,
      },
    ];
  }
  return [...groupBy(sites, ({ controller }) => controller.id).values()].flatMap((own) =>
    newGateways(conversion, output, (own[0] as Site).controller, own),
  );
}
