import { GATEWAY_GROUP } from "@/lib/route-kinds/gateway-api/route";
import { defineControllerQuery } from "@/lib/routing/controller-query";
import {
  allGateways,
  attachedListenersOf,
  attachmentsOf,
  certificatesOf,
  isTraefikGateway,
  listenersOf,
  type AttachedListener,
  type AttachingRoute,
  type Gateway,
  type Listener,
} from "@/lib/routing/gateway-api";
import type { Claim } from "@/lib/routing/types";
import { entryOf, uniqueBy } from "@/lib/shared/collections";
import { describe, keyOf, refKey, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { whyFiltered } from "../../config/filters";
import type { Traefik, TraefikSettings } from "../../config/settings";

export interface ListenerRefusal {
  cause: "port" | "entry-point-tls" | "kinds" | "duplicate" | "tls" | "certificate";
  /** Completes a sentence that starts with the listener. */
  reason: string;
}

export type TraefikListener = { listener: Listener } & (
  { entryPoint: string; caveat?: string } | { refusal: ListenerRefusal }
);

type WrittenListener = NonNullable<NonNullable<Gateway["spec"]>["listeners"]>[number];

const SUPPORTED_KINDS = {
  HTTP: ["HTTPRoute", "GRPCRoute"],
  HTTPS: ["HTTPRoute", "GRPCRoute"],
  TLS: ["TLSRoute"],
  TCP: ["TCPRoute"],
};

/** Why this Traefik leaves a Gateway of a Traefik class alone, as a clause. */
export function whyGatewayIgnored(
  snapshot: Snapshot,
  { gateway: provider }: TraefikSettings,
  gateway: Gateway,
): string | undefined {
  if (!provider) return "its kubernetesgateway provider is off";
  const outside = whyFiltered(gateway, { namespaces: provider.namespaces });
  if (outside) return `${describe(gateway)} ${outside.reason}`;
  // The label selector picks classes, not Gateways.
  const own =
    provider.labelSelector &&
    present(snapshot.get("GatewayClass", undefined, gateway.spec?.gatewayClassName ?? ""));
  const unselected = own && whyFiltered(own, { ...provider, namespaces: [] });
  return own && unselected ? `${describe(own)} ${unselected.reason}` : undefined;
}

function entryPointOf(
  { entryPoints, certain }: TraefikSettings,
  { port, protocol }: Listener,
): string | ListenerRefusal {
  const onPort = entryPoints.filter((each) => each.port === port);
  const usable = onPort.find(({ tls }) => !tls || protocol !== "HTTP");
  if (usable) return usable.name;
  // Unread settings may well have entry points on the usual ports.
  if (!certain) return port === 80 ? "web" : port === 443 ? "websecure" : `on port ${port}`;
  return onPort[0]
    ? {
        cause: "entry-point-tls",
        reason: `is HTTP, and entry point ${onPort[0].name} has http.tls`,
      }
    : { cause: "port", reason: `is on port ${port}, where no entry point listens` };
}

function whyMalformed(
  { protocol, tls, allowedRoutes }: WrittenListener,
  { release }: TraefikSettings,
): ListenerRefusal | undefined {
  const supported =
    protocol === "TLS" && release.gateway.carriesTcpOverTls
      ? ["TLSRoute", "TCPRoute"]
      : entryOf(SUPPORTED_KINDS, protocol);
  if (!supported)
    return { cause: "kinds", reason: `has protocol ${protocol}, which Traefik lacks` };
  const odd = allowedRoutes?.kinds?.find(
    ({ group = GATEWAY_GROUP, kind }) => group !== GATEWAY_GROUP || !supported.includes(kind),
  );
  if (odd)
    return {
      cause: "kinds",
      reason: `allows the kind ${odd.kind}, which ${protocol} cannot carry`,
    };
  const refusal = (reason: string): ListenerRefusal => ({ cause: "tls", reason });
  if (protocol === "HTTP" || protocol === "TCP")
    return tls && refusal(`is ${protocol}, and has a tls block`);
  if (tls?.mode === "Passthrough")
    return protocol === "HTTPS" ? refusal("is HTTPS, and passes TLS through") : undefined;
  if (!tls?.certificateRefs?.length) return refusal("names no certificate");
  const other = tls.certificateRefs.find(({ kind = "Secret" }) => kind !== "Secret");
  return other && refusal(`names a ${other.kind} as its certificate, not a Secret`);
}

function readListeners(
  snapshot: Snapshot,
  settings: TraefikSettings,
  gateway: Gateway,
): TraefikListener[] {
  const taken = new Set<string>();
  // Those of its ListenerSets are left out, as Traefik does not read them.
  const own = listenersOf(snapshot, refOf(gateway)).byOwner.get(keyOf(gateway)) ?? [];
  return own.map((listener, position): TraefikListener => {
    const entryPoint = entryPointOf(settings, listener);
    if (typeof entryPoint !== "string") return { listener, refusal: entryPoint };
    const written = gateway.spec?.listeners?.[position];
    const malformed = written && whyMalformed(written, settings);
    if (malformed) return { listener, refusal: malformed };
    const address = `${listener.protocol} ${listener.hostname} ${listener.port}`;
    if (taken.has(address))
      return { listener, refusal: { cause: "duplicate", reason: "repeats an earlier listener" } };
    taken.add(address);

    const certificates = certificatesOf(snapshot, listener);
    for (const each of certificates) {
      if (each.state !== "invalid") continue;
      const reason = `has no usable certificate. ${each.reason.replace(/\.$/, "")}`;
      return { listener, refusal: { cause: "certificate", reason } };
    }
    const [caveat] = certificates.flatMap((each) => (each.state === "unseen" ? each.reason : []));
    return { listener, entryPoint, caveat };
  });
}

export interface TraefikGateways {
  /** Every Gateway of a Traefik class, by `refKey`, with why this instance ignores it. */
  gateways: Map<string, { ref: ObjectRef; ignored?: string }>;
  /** Of those that it serves, by their keys. */
  listeners: Map<string, TraefikListener>;
}

export const traefikGatewaysOf = defineControllerQuery(
  "traefik-gateways",
  () => "",
  (snapshot: Snapshot, { settings }: Traefik): TraefikGateways => {
    const found: TraefikGateways = { gateways: new Map(), listeners: new Map() };
    for (const gateway of allGateways(snapshot).items) {
      if (!isTraefikGateway(snapshot, gateway)) continue;
      const ignored = whyGatewayIgnored(snapshot, settings, gateway);
      found.gateways.set(keyOf(gateway), { ref: refOf(gateway), ignored });
      for (const each of ignored ? [] : readListeners(snapshot, settings, gateway))
        found.listeners.set(each.listener.key, each);
    }
    return found;
  },
);

/** Undefined when the route names no Gateway of a Traefik class. */
export function claimByGatewayProvider(
  snapshot: Snapshot,
  traefik: Traefik,
  route: AttachingRoute,
): Claim | undefined {
  const { gateways } = traefikGatewaysOf(snapshot, traefik);
  const named = attachmentsOf(snapshot, route).flatMap(
    ({ gateway }) => (gateway && gateways.get(refKey(gateway))) ?? [],
  );
  if (!named[0]) return undefined;
  if (named[0].ignored && named.every(({ ignored }) => ignored))
    return { state: "refused", cause: "filter", reason: named[0].ignored };
  const outside = whyFiltered(route, { namespaces: traefik.settings.gateway?.namespaces ?? [] });
  return outside
    ? { state: "refused", cause: "namespace", reason: `the route ${outside.reason}` }
    : { state: "claimed" };
}

/** Older releases try the sectionName and port of each parentRef on every Gateway that is named. */
function withParentsMixed(route: AttachingRoute): AttachingRoute {
  const written = route.spec?.parentRefs ?? [];
  if (written.length < 2) return route;
  const parents = uniqueBy(written, ({ group, kind, namespace, name }) =>
    [group, kind, namespace, name].join("/"),
  );
  const parentRefs = parents.flatMap((parent) =>
    written.map(({ sectionName, port }) => ({ ...parent, sectionName, port })),
  );
  return { ...route, spec: { ...route.spec, parentRefs } } as AttachingRoute;
}

/** The listeners of this Traefik that take the route, whether or not they work. */
export function traefikListenersOf(
  snapshot: Snapshot,
  traefik: Traefik,
  route: AttachingRoute,
): (AttachedListener & TraefikListener)[] {
  const { listeners } = traefikGatewaysOf(snapshot, traefik);
  const asRead = traefik.settings.release.gateway.mixesParents ? withParentsMixed(route) : route;
  return attachedListenersOf(snapshot, asRead).flatMap((attached) => {
    const own = listeners.get(attached.listener.key);
    return own ? [{ ...attached, ...own }] : [];
  });
}
