/** What the checks share about IngressRoutes and the Gateway API routes that Traefik serves. */
import { editRoute } from "@/lib/owners/edits";
import { routeAt, rulesOf } from "@/lib/route-kinds";
import type { Rule } from "@/lib/route-kinds/types";
import { claimsOf } from "@/lib/routing/claims";
import { isTraefik, type Traefik } from "@/lib/routing/models/traefik/config/settings";
import { problemsOf } from "@/lib/routing/models/traefik/loading";
import {
  crdRouters,
  isNested,
  parentProblemsOf,
} from "@/lib/routing/models/traefik/providers/crd/routers";
import { gatewayRouters } from "@/lib/routing/models/traefik/providers/gateway/routers";
import type { Problem } from "@/lib/routing/models/traefik/routers";
import { groupBy, unique } from "@/lib/shared/collections";
import type { Edit } from "@/lib/snapshot/changes";
import type { ObjectOf } from "@/lib/snapshot/objects";
import { keyOf, refOf } from "@/lib/snapshot/refs";
import { defineQuery, type Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import {
  notChecked,
  type Fault,
  type FixDraft,
  type NotCheckedResult,
  type Precondition,
} from "../define";
import { urlsOf } from "../ingress-facts";
import { traefikOf, withExposure } from "./traefik-facts";

export const OWN_ROUTE_KINDS = ["IngressRoute", "HTTPRoute", "GRPCRoute"] as const;

export type OwnRoute = ObjectOf<(typeof OWN_ROUTE_KINDS)[number]>;

/** With two instances, the first speaks. */
export function traefikOfRoute(snapshot: Snapshot, route: OwnRoute): Traefik | undefined {
  return claimsOf(snapshot, route)
    .controllers.filter(isTraefik)
    .find(({ version }) => !version?.startsWith("1."));
}

export const isServedByTraefik: Precondition<"Ingress" | OwnRoute["kind"]> = ({
  snapshot,
  object,
}) =>
  (object.kind === "Ingress" ? traefikOf(snapshot, object) : traefikOfRoute(snapshot, object)) !==
  undefined;

export interface RouteProblem extends Problem {
  /** Those that it affects. */
  rules: Rule[];
}

const routeProblems = defineQuery(
  "traefik-route-problems",
  keyOf,
  (snapshot: Snapshot, given: OwnRoute): RouteProblem[] => {
    const route = (routeAt(snapshot, refOf(given)) ?? given) as OwnRoute;
    const traefik = traefikOfRoute(snapshot, route);
    if (!traefik) return [];
    const { settings } = traefik;
    const all = [...rulesOf(route)];
    const found = unique(all.map(({ host }) => host))
      .flatMap((host) =>
        route.kind === "IngressRoute"
          ? crdRouters(snapshot, traefik, route, host)
          : gatewayRouters(snapshot, traefik, route, host),
      )
      .flatMap((router) =>
        problemsOf(snapshot, settings, router).map((problem) => ({ problem, router })),
      );
    const ofParents =
      route.kind === "IngressRoute" && settings.crd && isNested(traefik, route)
        ? parentProblemsOf(snapshot, settings.crd, route)
        : [];
    return [
      ...ofParents.map((problem) => ({ ...problem, rules: all })),
      ...[
        ...groupBy(found, ({ problem }) => `${problem.cause} ${problem.reason}`).values(),
      ].flatMap((group) =>
        group[0]
          ? { ...group[0].problem, rules: unique(group.flatMap(({ router }) => router.rule ?? [])) }
          : [],
      ),
    ];
  },
);

/** One for each reason, however many rules share it. */
export function routeProblemsOf(
  snapshot: Snapshot,
  route: OwnRoute,
  ...causes: Problem["cause"][]
): RouteProblem[] {
  return routeProblems(snapshot, route).filter(({ cause }) => causes.includes(cause));
}

/** The part of a fault that every cause of a lost rule shares. */
export function losing(
  snapshot: Snapshot,
  route: OwnRoute,
  { field, rules, effect, object }: Pick<RouteProblem, "field" | "rules" | "effect" | "object">,
  cause: string,
): Pick<Fault, "at" | "urls" | "detail" | "explains" | "related"> {
  const outcome =
    effect === "fails"
      ? "Traefik answers these requests with an error."
      : "Traefik drops the rule, so requests get 404 or go to another rule.";
  return {
    at: field,
    urls: urlsOf(snapshot, rules),
    detail: `${cause} ${outcome}`.trim(),
    related: object && [object],
    explains: [CAUSE.reachability(route), CAUSE.references(route)],
  };
}

export function routeFix(
  snapshot: Snapshot,
  route: OwnRoute,
  draft: Omit<FixDraft, "plan">,
  edits: Edit[],
): FixDraft {
  return withExposure(snapshot, route, { ...draft, plan: editRoute(snapshot, route, edits) });
}

export function settingsUnread(what: string, { name }: Traefik): NotCheckedResult {
  return notChecked(what, `the settings of ${name} cannot be read`);
}
