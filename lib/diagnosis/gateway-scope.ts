import { MOST_TLS_URLS } from "@/lib/checks/tls/tls-entries";
import type { Finding } from "@/lib/checks/types";
import {
  attachedListenersOf,
  attachmentsOf,
  coversHostname,
  intersectHostnames,
  isGatewayRoute,
  listenersOf,
  type Listener,
} from "@/lib/routing/gateway-api";
import { dialledPortOf } from "@/lib/routing/request";
import type { Hop, Request } from "@/lib/routing/types";
import { routeAt } from "@/lib/route-kinds";
import type { Rule } from "@/lib/route-kinds/types";
import { uniqueBy } from "@/lib/shared/collections";
import { refKey, sameRef, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { findingsAbout } from "./select";

export interface GatewayFinding {
  finding: Finding;
  hop: Hop;
}

/** Its findings concern every route behind it, or those of some listeners. */
export function isGatewayPart({ kind }: ObjectRef): boolean {
  return kind === "GatewayClass" || kind === "Gateway" || kind === "ListenerSet";
}

/** Findings on the owners and their classes. One about listeners counts only for `listeners`. */
function findingsOf(
  snapshot: Snapshot,
  owners: readonly ObjectRef[],
  listeners: readonly Listener[],
): GatewayFinding[] {
  return uniqueBy(owners, refKey).flatMap((owner) =>
    findingsAbout(snapshot, owner).flatMap((finding): GatewayFinding[] => {
      if (finding.object.kind === "GatewayClass") return [{ finding, hop: "controller" }];
      if (!sameRef(finding.object, owner)) return [];
      const marked = finding.evidence.filter(
        ({ object, field }) => sameRef(object, owner) && field?.[1] === "listeners",
      );
      if (marked.length === 0)
        return [{ finding, hop: owner.kind === "Gateway" ? "controller" : "listener" }];
      const isMet = listeners.some(
        (listener) =>
          sameRef(listener.owner, owner) &&
          marked.some(({ field }) => field?.[2] === listener.field[2]),
      );
      return isMet ? [{ finding, hop: "listener" }] : [];
    }),
  );
}

/** The Gateways and ListenerSets that a rule's route asks for. */
export function parentsOfRule(snapshot: Snapshot, rule: Rule): ObjectRef[] {
  const route = routeAt(snapshot, rule.source);
  return isGatewayRoute(route)
    ? attachmentsOf(snapshot, route).flatMap(({ parent, gateway }) => [gateway ?? parent, parent])
    : [];
}

/** A certificate that lacks some names is sound for the others. A full list of URLs may be cut short. */
function concernsHost({ finding: { check, urls } }: GatewayFinding, host: string): boolean {
  return (
    check !== "tls-certificate-host" ||
    urls.length >= MOST_TLS_URLS ||
    urls.includes(`https://${host}/`)
  );
}

export function gatewayFindingsOfRule(snapshot: Snapshot, rule: Rule): GatewayFinding[] {
  const route = routeAt(snapshot, rule.source);
  if (!isGatewayRoute(route)) return [];
  const listeners = attachedListenersOf(snapshot, route)
    .map(({ listener }) => listener)
    .filter(({ hostname }) => intersectHostnames(rule.host, hostname) !== undefined);
  return findingsOf(snapshot, parentsOfRule(snapshot, rule), listeners).filter(
    (each) => rule.host === "" || concernsHost(each, rule.host),
  );
}

/** The listeners that a request is meant for, whether or not they work. */
function listenersFor(snapshot: Snapshot, gateway: ObjectRef, request: Request): Listener[] {
  const protocols = request.scheme === "https" ? ["HTTPS", "TLS"] : ["HTTP"];
  const fitting = listenersOf(snapshot, gateway).items.filter(
    ({ protocol, hostname }) =>
      protocols.includes(protocol) && coversHostname(hostname, request.host),
  );
  // Traefik's listeners have its entry points' ports, which clients do not dial.
  const onPort = fitting.filter(({ port }) => port === dialledPortOf(request));
  const candidates = onPort.length > 0 ? onPort : fitting;
  return candidates.filter(({ hostname }) =>
    candidates.every((other) => coversHostname(other.hostname, hostname)),
  );
}

/** `parents` are the Gateways and ListenerSets that the request passes, or was meant to. */
export function gatewayFindingsOfRequest(
  snapshot: Snapshot,
  request: Request,
  parents: readonly ObjectRef[],
): GatewayFinding[] {
  const listeners = uniqueBy(parents, refKey)
    .filter(({ kind }) => kind === "Gateway")
    .flatMap((gateway) => listenersFor(snapshot, gateway, request));
  const owners = [...parents, ...listeners.map(({ owner }) => owner)];
  return findingsOf(snapshot, owners, listeners).filter(
    (each) =>
      concernsHost(each, request.host) &&
      (request.scheme === "https" || !each.finding.check.startsWith("tls-")),
  );
}
