import { mappingsOf } from "@/lib/diagnosis/mappings";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { sentWith, type SentWith } from "@/lib/routing/example-matches";
import { exampleUrl, exampleUrls, type ExampleUrl } from "@/lib/routing/examples";
import { listRoutes } from "@/lib/routing/table";
import type { Mapping, Route } from "@/lib/routing/types";
import { pageOf } from "../http/paging";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { ListQuery } from "./queries";
import { faultyFirst, statusOf, type RuleStatus } from "./rule-status";

export interface RouteRow extends Route {
  status: RuleStatus;
  mappings: Mapping[];
  sent: SentWith;
}

export interface RoutesView {
  rows: RouteRow[];
  total: number;
  unseen?: string;
}

export function routeRow(
  snapshot: Snapshot,
  route: Route,
  ignore: readonly string[],
  examples?: ExampleUrl[],
): RouteRow {
  return {
    ...route,
    status: statusOf(snapshot, route.rule, ignore),
    mappings: mappingsOf(snapshot, route.rule, ignore, examples),
    sent: sentWith(route.rule),
  };
}

export function routesView(
  snapshot: Snapshot,
  query: ListQuery,
  ignore: readonly string[],
): RoutesView {
  const routes = faultyFirst(snapshot, listRoutes(snapshot, query), ignore);
  return {
    rows: pageOf(routes, query).map((route) =>
      routeRow(snapshot, route, ignore, tellingExamples(snapshot, route)),
    ),
    total: routes.length,
    unseen: allRoutes(snapshot, query.namespace).unseen,
  };
}

/** One example shows that a path arrives unchanged. A rewrite needs those that tell it apart. */
function tellingExamples(snapshot: Snapshot, { rule, rewrite }: Route): ExampleUrl[] {
  const matching = exampleUrls(snapshot, rule).filter(
    ({ kind }) => kind !== "near-miss" && kind !== "query",
  );
  if (matching.some(({ kind }) => kind === "fragment"))
    return matching.filter(({ kind }) => kind !== "subpath");
  if (rewrite) return matching;
  const own =
    rule.pathType === "Exact" && matching.find(({ url }) => url === exampleUrl(snapshot, rule));
  return own ? [own] : matching.slice(-1);
}
