import { SEVERITIES, type Severity } from "@/lib/checks/types";
import { findingsOnPath, isBeforeRule } from "@/lib/diagnosis/on-path";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { backendStateOf } from "@/lib/routing/backends";
import { ruleKey } from "@/lib/routing/rules";
import { listRoutes } from "@/lib/routing/table";
import type { Backend, Rule } from "@/lib/route-kinds/types";
import type { Route } from "@/lib/routing/types";
import { pageOf } from "../http/paging";
import { groupBy, unique, uniqueBy } from "@/lib/shared/collections";
import { qualifiedName, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { briefFinding, type BriefFinding } from "./brief-finding";
import { endpointsOf, type Value } from "./facts";
import type { ListQuery } from "./queries";
import { faultyFirst, statusOf, type RuleStatus } from "./rule-status";

export interface MapPath extends Pick<Route, "rule" | "state">, RuleStatus {
  severity?: Severity;
  /** Indexes into the host's `services`. */
  services: number[];
}

export interface MapHost {
  /** `*` for rules without a host. */
  host: string;
  severity?: Severity;
  paths: MapPath[];
  totalPaths: number;
  /** One for each port in use. */
  services: { object: ObjectRef; port: Backend["port"]; state: Value }[];
}

export interface RouteMapView {
  hosts: MapHost[];
  /** Faults of the controllers behind these routes, in full and once. */
  shared: BriefFinding[];
  /** Hosts, or the paths of the one host that was asked for. */
  total: number;
  unseen?: string;
}

const PATHS_PER_HOST = 8;

export function routeMapView(
  snapshot: Snapshot,
  query: ListQuery & { host?: string },
  ignore: readonly string[],
): RouteMapView {
  // Grouping keeps the order, so hosts too come worst first.
  const byHost = groupBy(
    faultyFirst(snapshot, listRoutes(snapshot, query), ignore),
    ({ rule }) => rule.host || "*",
  );
  const { unseen } = allRoutes(snapshot, query.namespace);
  const draw = (host: string, choose: (rules: Route[]) => Route[]): MapHost => {
    const rules = uniqueBy(byHost.get(host) ?? [], ({ rule }) => ruleKey(rule));
    return { host, totalPaths: rules.length, ...drawRules(snapshot, choose(rules), ignore) };
  };

  if (query.host === undefined) {
    const hosts = pageOf([...byHost.keys()], query).map((host) =>
      draw(host, (rules) => rules.slice(0, PATHS_PER_HOST)),
    );
    return { hosts, shared: sharedFaults(snapshot, hosts, ignore), total: byHost.size, unseen };
  }
  const host = draw(query.host, (rules) => pageOf(rules, query));
  return {
    hosts: host.paths.length > 0 ? [host] : [],
    shared: sharedFaults(snapshot, [host], ignore),
    total: host.totalPaths,
    unseen,
  };
}

function sharedFaults(
  snapshot: Snapshot,
  hosts: MapHost[],
  ignore: readonly string[],
): BriefFinding[] {
  const findings = hosts
    .flatMap(({ paths }) => paths)
    .flatMap(({ rule }) => findingsOnPath(snapshot, rule, ignore).filter(isBeforeRule))
    .map(({ finding }) => finding)
    .filter(({ severity }) => severity !== "info");
  return unique(findings).map((finding) => briefFinding(finding));
}

function drawRules(
  snapshot: Snapshot,
  routes: Route[],
  ignore: readonly string[],
): Pick<MapHost, "severity" | "paths" | "services"> {
  const backends = uniqueBy(
    routes.flatMap(({ rule }) => servicesOf(rule)),
    portKey,
  );
  const keys = backends.map(portKey);
  const paths = routes.map(({ rule, state }): MapPath => {
    const status = statusOf(snapshot, rule, ignore);
    return {
      rule,
      state,
      ...status,
      severity: status.isBroken ? "error" : status.fault?.severity,
      services: unique(servicesOf(rule).map((service) => keys.indexOf(portKey(service)))),
    };
  });
  return {
    severity: SEVERITIES.find((worst) => paths.some(({ severity }) => severity === worst)),
    paths,
    services: backends.map((backend, index) => {
      const { namespace, name, port } = backend;
      const state = stateOf(snapshot, backend);
      // Ready pods are no good news while every path to them has a fault.
      const isReached = paths.some(
        ({ services, severity }) => services.includes(index) && !severity,
      );
      return {
        object: { kind: "Service", namespace, name },
        port,
        state: state.tone === "ok" && !isReached ? { ...state, tone: "neutral" } : state,
      };
    }),
  };
}

function servicesOf({ backends }: Rule): Backend[] {
  return backends.flatMap(({ service, weight }) => (service && weight > 0 ? service : []));
}

function portKey(backend: Backend): string {
  return `${qualifiedName(backend)}:${backend.port}`;
}

function stateOf(snapshot: Snapshot, backend: Backend): Value {
  const found = snapshot.get("Service", backend.namespace, backend.name);
  if (found.state === "absent") return { text: "Missing", tone: "error" };
  if (found.state === "unseen") return { text: "Not seen", tone: "neutral" };
  if (found.value.spec?.type === "ExternalName") return { text: "External", tone: "neutral" };
  const { state, at } = backendStateOf(snapshot, backend, { acceptsTargetPort: true });
  return state === "down" && at === "service"
    ? { text: "No such port", tone: "error" }
    : endpointsOf(snapshot, found.value);
}
