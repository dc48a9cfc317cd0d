import type { RouteObject } from "@/lib/route-kinds";
import type { Filter, Rule } from "@/lib/route-kinds/types";
import { unique, uniqueBy } from "@/lib/shared/collections";
import { refKey, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Traefik, TraefikSettings } from "../config/settings";
import { stageOfFilter } from "../providers/crd/references";
import { stagesOfFilter } from "../providers/gateway/filters";
import { optionOf, parseList } from "../providers/ingress/annotations";
import { middlewaresNamed, resolveChain } from "./chain";

export interface NamedMiddleware {
  /** As Traefik spells it. */
  reference: string;
  /** The Middleware, and for a chain its members. */
  objects: ObjectRef[];
  /** Why it cannot be used, or was not seen. */
  problem?: string;
}

/** The references of Traefik's own that a filter of an IngressRoute or a Gateway API route makes. */
export function referencesOfFilter(
  settings: TraefikSettings,
  rule: Rule,
  filter: Filter,
): string[] {
  if (!settings.crd || filter.type !== "extension") return [];
  const stages =
    rule.source.kind === "IngressRoute"
      ? stageOfFilter(settings.crd, rule.source.namespace ?? "", filter)
      : stagesOfFilter(settings, rule, filter);
  return stages.filter((stage) => typeof stage === "string");
}

/** The Middlewares that a rule names, in the order in which they run. */
export function middlewaresOf(
  snapshot: Snapshot,
  { settings }: Traefik,
  route: RouteObject,
  rule: Rule,
): NamedMiddleware[] {
  const references =
    route.kind === "Ingress"
      ? parseList(optionOf(route, "router.middlewares"))
      : [rule, ...rule.backends]
          .flatMap(({ filters = [] }) => filters)
          .flatMap((filter) => referencesOfFilter(settings, rule, filter));
  return unique(references).map((reference) => {
    const { actions, bad } = resolveChain(snapshot, settings, [reference]);
    const objects = [
      ...middlewaresNamed(snapshot, reference).items.map(refOf),
      ...actions.flatMap(({ object }) => object ?? []),
    ];
    const unknown = actions.flatMap((action) => (action.type === "unknown" ? action.reason : []));
    return { reference, objects: uniqueBy(objects, refKey), problem: bad?.reason ?? unknown[0] };
  });
}
