import { routesReaching } from "@/lib/checks/ray/ray-facts";
import { headServiceName } from "@/lib/owners/kuberay";
import { claimsOf } from "@/lib/routing/claims";
import {
  adapterOf,
  hostsOf,
  isRoute,
  referencesOf,
  ROUTE_KINDS,
  type RouteObject,
} from "@/lib/route-kinds";
import { routesUsing } from "@/lib/route-kinds/lookups";
import {
  classOf,
  gatewayAddressesOf,
  listenersOf,
  type Attachment,
  type Gateway,
} from "@/lib/routing/gateway-api";
import { unique, uniqueBy } from "@/lib/shared/collections";
import type { Ingress, IngressClass, ObjectOf, RayCluster, Service } from "@/lib/snapshot/objects";
import { namespaceOf, qualifiedName, refKey, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import { labelPairs } from "@/lib/snapshot/selectors";
import { addressesOf, countEndpoints, describePort, portsOf } from "@/lib/snapshot/services";
import { defineIndex, type Snapshot } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION, DEFAULT_CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { attachmentsTo } from "./gateway";

export const LISTED_KINDS = [
  ...ROUTE_KINDS,
  "IngressClass",
  "Gateway",
  "Service",
  "RayCluster",
] as const;

export type ListedKind = (typeof LISTED_KINDS)[number];

export interface Value {
  text: string;
  /** Shown as a badge. Without it, the text is a name from the cluster. */
  tone?: "ok" | "warning" | "error" | "neutral";
  object?: ObjectRef;
}

/** What a list's columns and a detail's summary say of an object, by label. */
export type Facts = Record<string, Value[]>;

const texts = (items: readonly (string | undefined)[]): Value[] =>
  items.flatMap((text) => (text ? [{ text }] : []));

const link = (object: ObjectRef, text = object.name): Value => ({ text, object });

/** As seen from a namespace, whose own objects need no more than a name. */
const nearLink = (object: ObjectRef, from: string): Value =>
  link(object, object.namespace === from ? object.name : qualifiedName(object));

function routeLink(route: RouteObject, from: string): Value {
  const value = nearLink(refOf(route), from);
  return route.kind === "Ingress" ? value : { ...value, text: `${route.kind} ${value.text}` };
}

const classLink = (name: string): Value => link({ kind: "IngressClass", name });

function classNamesOf({ spec, metadata }: Ingress): string[] {
  return unique(
    [spec?.ingressClassName, metadata.annotations?.[CLASS_ANNOTATION]].flatMap(
      (name) => name || [],
    ),
  );
}

const ingressesByClassName = defineIndex({
  id: "ingress-named-class",
  kind: "Ingress",
  keys: classNamesOf,
});

export function factsOf(snapshot: Snapshot, object: ObjectOf<ListedKind>): Facts {
  if (isRoute(object)) return routeFacts(snapshot, object);
  switch (object.kind) {
    case "Gateway":
      return gatewayFacts(snapshot, object);
    case "IngressClass":
      return classFacts(snapshot, object);
    case "Service":
      return serviceFacts(snapshot, object);
    case "RayCluster":
      return rayFacts(snapshot, object);
  }
}

/** The labels of what a route may name beside its Services. Those that it does not name are left out. */
const REFERENCES: Record<string, readonly string[]> = {
  Gateways: ["Gateway", "ListenerSet"],
  Middlewares: ["Middleware"],
  TraefikServices: ["TraefikService"],
  "TLS Secrets": ["Secret"],
};

function routeFacts(snapshot: Snapshot, route: RouteObject): Facts {
  const { controllers, unseen } = claimsOf(snapshot, route);
  const named = uniqueBy(
    referencesOf(route).map(({ ref }) => ref),
    refKey,
  );
  const linksTo = (kinds: readonly string[]): Value[] =>
    named
      .filter(({ kind }) => kinds.includes(kind))
      .map((ref) => nearLink(ref, namespaceOf(route)));
  const optional = Object.entries({
    Address: texts(adapterOf(route).addresses(route)),
    ...Object.fromEntries(
      Object.entries(REFERENCES).map(([label, kinds]) => [label, linksTo(kinds)]),
    ),
  });
  return {
    Hosts: texts(hostsOf(route).map((host) => host || "*")),
    ...(route.kind === "Ingress" && { Class: classNamesOf(route).map(classLink) }),
    Services: linksTo(["Service"]),
    Controller:
      controllers.length > 0
        ? texts(controllers.map(({ name }) => name))
        : [unseen ? { text: "Not seen", tone: "neutral" } : { text: "None", tone: "error" }],
    ...Object.fromEntries(optional.filter(([, values]) => values.length > 0)),
  };
}

function gatewayFacts(snapshot: Snapshot, gateway: Gateway): Facts {
  const choice = classOf(snapshot, gateway);
  const { items: listeners } = listenersOf(snapshot, refOf(gateway));
  const { items: attachments } = attachmentsTo(snapshot, refOf(gateway));
  const counted = (wanted: Attachment["state"], word: string, tone?: Value["tone"]): Value[] => {
    const routes = unique(
      attachments.flatMap(({ state, route }) => (state === wanted ? [route] : [])),
    );
    return routes.length > 0 ? [{ text: `${routes.length} ${word}`, tone }] : [];
  };
  return {
    Class: texts([choice.className]),
    Controller:
      choice.state === "present"
        ? texts([choice.controllerName])
        : [
            choice.state === "unseen"
              ? { text: "Not seen", tone: "neutral" }
              : { text: "None", tone: "error" },
          ],
    Ports: texts(unique(listeners.map(({ protocol, port }) => `${protocol} ${port}`))),
    Routes: [
      ...counted("attached", "attached"),
      ...counted("refused", "refused", "error"),
      ...counted("unseen", "undecided", "neutral"),
    ],
    Address: texts(gatewayAddressesOf(gateway)),
  };
}

function classFacts(snapshot: Snapshot, { metadata, spec }: IngressClass): Facts {
  const isDefault = metadata.annotations?.[DEFAULT_CLASS_ANNOTATION] === "true";
  return {
    Controller: texts([spec?.controller]),
    Default: isDefault ? [{ text: "Default", tone: "ok" }] : [],
    Ingresses: snapshot
      .find(ingressesByClassName, metadata.name)
      .items.map(refOf)
      .map((ref) => link(ref, qualifiedName(ref))),
  };
}

function serviceFacts(snapshot: Snapshot, service: Service): Facts {
  const { type = "ClusterIP", externalName, clusterIP, selector } = service.spec ?? {};
  const addresses = texts(
    type === "LoadBalancer" ? addressesOf(service) : [externalName ?? clusterIP],
  );
  return {
    Type: texts([type]),
    Ports: texts(portsOf(service).map(describePort)),
    Endpoints: type === "ExternalName" ? [] : [endpointsOf(snapshot, service)],
    Routes: routesUsing(snapshot, namespaceOf(service), service.metadata.name).items.map((route) =>
      routeLink(route, namespaceOf(service)),
    ),
    Address:
      type === "LoadBalancer" && addresses.length === 0
        ? [{ text: "Pending", tone: "warning" }]
        : addresses,
    Selector: texts(labelPairs(selector)),
  };
}

export function endpointsOf(snapshot: Snapshot, service: Service): Value {
  const { ready, total, unseen } = countEndpoints(snapshot, service);
  if (unseen && total === 0) return { text: "Not seen", tone: "neutral" };
  return { text: `${ready}/${total} ready`, tone: ready > 0 ? "ok" : "warning" };
}

function rayFacts(snapshot: Snapshot, ray: RayCluster): Facts {
  const className = ray.metadata.annotations?.[CLASS_ANNOTATION];
  return {
    State: texts([ray.status?.state]),
    enableIngress: texts([String(ray.spec?.headGroupSpec?.enableIngress ?? false)]),
    Class: className ? [classLink(className)] : [],
    Routes: routesReaching(snapshot, ray).items.map((route) => routeLink(route, namespaceOf(ray))),
    "Head Service": [
      link({ kind: "Service", namespace: namespaceOf(ray), name: headServiceName(snapshot, ray) }),
    ],
  };
}
