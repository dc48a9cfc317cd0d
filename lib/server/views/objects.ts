import { servicesOfHead } from "@/lib/checks/ray/ray-facts";
import type { Finding, Severity } from "@/lib/checks/types";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { findingsOnPath, isBeforeRule } from "@/lib/diagnosis/on-path";
import { isShared } from "@/lib/diagnosis/rule-scope";
import { countSeverities, findingsAbout } from "@/lib/diagnosis/select";
import { ownershipOf } from "@/lib/owners/managers";
import type { Ownership } from "@/lib/owners/types";
import { isRoute, rulesOf } from "@/lib/route-kinds";
import { indirectUsesOf } from "@/lib/route-kinds/ingress-route/traefik-services";
import { routesUsing } from "@/lib/route-kinds/lookups";
import { isGatewayRoute } from "@/lib/routing/gateway-api";
import { routesOf } from "@/lib/routing/table";
import type { Route } from "@/lib/routing/types";
import { pageOf } from "../http/paging";
import { entryOf, unique, uniqueBy } from "@/lib/shared/collections";
import { warningsAbout } from "@/lib/snapshot/events";
import type { ObjectOf } from "@/lib/snapshot/objects";
import {
  keyOf,
  namespaceOf,
  qualifiedName,
  refOf,
  sameRef,
  type ObjectRef,
} from "@/lib/snapshot/refs";
import { present, type Lookup, type Snapshot } from "@/lib/snapshot/snapshot";
import { briefFinding, type BriefFinding } from "./brief-finding";
import { shownYaml } from "./evidence";
import { factsOf, type ListedKind, type Value } from "./facts";
import { gatewayDetail, type GatewayDetail } from "./gateway";
import { objectsMatching } from "./object-search";
import type { ListQuery } from "./queries";
import { routeRow, type RouteRow } from "./routes";
import { worstFirst } from "./worst-first";

/** Some values of a fact, and how many it has. */
export interface ShownFact {
  values: Value[];
  total: number;
}

type ShownFacts = Record<string, ShownFact>;

export interface ObjectRow {
  object: ObjectRef;
  counts: Record<Severity, number>;
  /** The worst fault of its controller, which `counts` leaves out so that its own stand out. */
  shared?: Severity;
  facts: ShownFacts;
}

export interface ObjectsView {
  rows: ObjectRow[];
  total: number;
  /** Why there may be more. */
  unseen?: string;
}

export interface ObjectDetail {
  facts: ShownFacts;
  findings: BriefFinding[];
  routes: RouteRow[];
  totalRoutes: number;
  /** Why no route leads to it, when that is a sound default. */
  unexposed?: Pick<Finding, "id" | "detail">;
  gateway?: GatewayDetail;
  ownership: Ownership;
  warnings: string[];
  yaml: string;
}

const VALUES_IN_ROW = 2;
const MOST_IN_DETAIL = 30;
/** Few, so that the findings below them stay in view. */
const MOST_VALUES_IN_DETAIL = 8;

function shownFacts(snapshot: Snapshot, object: ObjectOf<ListedKind>, most: number): ShownFacts {
  return Object.fromEntries(
    Object.entries(factsOf(snapshot, object)).map(([label, values]) => [
      label,
      { values: values.slice(0, most), total: values.length },
    ]),
  );
}

export function objectsView(
  snapshot: Snapshot,
  kind: ListedKind,
  query: ListQuery,
  ignore: readonly string[],
): ObjectsView {
  const { items: matching, unseen } = objectsMatching(snapshot, [kind], query);
  const ordered = worstFirst(
    matching,
    (object) => findingsOf(snapshot, object, ignore).own[0]?.severity,
  );
  const rows = pageOf(ordered, query).map((object) => {
    const { own, all } = findingsOf(snapshot, object, ignore);
    return {
      object: refOf(object),
      counts: countSeverities(own),
      shared: all.find((finding) => !own.includes(finding))?.severity,
      facts: shownFacts(snapshot, object, VALUES_IN_ROW),
    };
  });
  return { rows, total: matching.length, unseen };
}

export function objectView(
  snapshot: Snapshot,
  ref: ObjectRef & { kind: ListedKind },
  ignore: readonly string[],
): Lookup<ObjectDetail> {
  const found = snapshot.get(ref.kind, ref.namespace, ref.name);
  if (found.state !== "present") return found;
  const object = found.value;
  const routes = routesThrough(snapshot, object);
  const unexposed =
    routes.length === 0
      ? diagnose(snapshot).findings.find(
          (finding) => finding.unlisted && sameRef(finding.object, ref),
        )
      : undefined;
  const value = {
    facts: shownFacts(snapshot, object, MOST_VALUES_IN_DETAIL),
    findings: findingsOf(snapshot, object, ignore)
      .all.slice(0, MOST_IN_DETAIL)
      .map((finding) => briefFinding(finding)),
    routes: routes.slice(0, MOST_IN_DETAIL).map((route) => routeRow(snapshot, route, ignore)),
    totalRoutes: routes.length,
    unexposed: unexposed && { id: unexposed.id, detail: unexposed.detail },
    gateway: object.kind === "Gateway" ? gatewayDetail(snapshot, refOf(object)) : undefined,
    ownership: ownershipOf(snapshot, object),
    warnings: warningsAbout(snapshot, object)
      .slice(0, 5)
      .map(({ reason, message }) => [reason, message].filter(Boolean).join(": ")),
    yaml: shownYaml(object),
  };
  return { state: "present", value };
}

export function factView(
  snapshot: Snapshot,
  query: ObjectRef & { kind: ListedKind; label: string; offset?: number; limit?: number },
): ShownFact {
  const object = present(snapshot.get(query.kind, query.namespace, query.name));
  const values = (object && entryOf(factsOf(snapshot, object), query.label)) ?? [];
  return { values: pageOf(values, query), total: values.length };
}

/**
 * The findings that name an object, worst first, and those on the way to it that do not: a
 * Gateway's, and for a RayCluster its routes'. `own` leaves out the faults of a controller that it
 * merely sits behind.
 */
function findingsOf(
  snapshot: Snapshot,
  object: ObjectOf<ListedKind>,
  ignore: readonly string[],
): { all: Finding[]; own: Finding[] } {
  const named = findingsAbout(snapshot, refOf(object)).filter(
    ({ id, check }) => !ignore.includes(id) && !ignore.includes(check),
  );
  const rules =
    object.kind === "RayCluster"
      ? routesThrough(snapshot, object).map(({ rule }) => rule)
      : isRoute(object) && isGatewayRoute(object)
        ? rulesOf(object)
        : [];
  const onTheWay = rules.flatMap((rule) => findingsOnPath(snapshot, rule, ignore));
  const shared = onTheWay.filter(isBeforeRule).map(({ finding }) => finding);
  const all = worstFirst(
    unique([...named, ...onTheWay.map(({ finding }) => finding)]),
    ({ severity }) => severity,
  );
  const isOwn = (finding: Finding): boolean =>
    isRoute(object) && named.includes(finding) ? !isShared(finding) : !shared.includes(finding);
  return { all, own: all.filter(isOwn) };
}

function routesThrough(snapshot: Snapshot, object: ObjectOf<ListedKind>): Route[] {
  if (isRoute(object)) return routesOf(snapshot, object);
  if (object.kind !== "Service" && object.kind !== "RayCluster") return [];
  const namespace = namespaceOf(object);
  const names =
    object.kind === "Service" ? [object.metadata.name] : servicesOfHead(snapshot, object);
  const indirect = names
    .flatMap((name) => indirectUsesOf(snapshot, namespace, name))
    .map(({ through }) => through);
  return uniqueBy(
    names.flatMap((name) => routesUsing(snapshot, namespace, name).items),
    keyOf,
  )
    .flatMap((route) => routesOf(snapshot, route))
    .filter(({ rule }) =>
      rule.backends.some(({ service, other }) =>
        service
          ? service.namespace === namespace && names.includes(service.name)
          : other && indirect.includes(qualifiedName(other)),
      ),
    );
}
