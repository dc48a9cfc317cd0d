import { rulesOf } from "@/lib/route-kinds";
import type { Filter, Rule } from "@/lib/route-kinds/types";
import {
  referenceTo,
  resolveChain,
  type Chain,
} from "@/lib/routing/models/traefik/middlewares/chain";
import { referencesOfFilter } from "@/lib/routing/models/traefik/middlewares/of-rule";
import { append, only, unique } from "@/lib/shared/collections";
import { closest, listOf } from "@/lib/shared/text";
import { describe, namespaceOf, refOf } from "@/lib/snapshot/refs";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { fault, type Fault } from "../define";
import { losing, routeFix, traefikOfRoute, type OwnRoute } from "./route-facts";

type Extension = Extract<Filter, { type: "extension" }>;

/** A Middleware that a route names, wherever it does, resolved by itself. */
export interface MiddlewareUse extends Chain {
  reference: string;
  filters: [Extension, ...Extension[]];
  rules: Rule[];
}

export function middlewareUsesOf(snapshot: Snapshot, route: OwnRoute): MiddlewareUse[] {
  const settings = traefikOfRoute(snapshot, route)?.settings;
  if (!settings?.crd) return [];
  const uses = new Map<string, { filter: Extension; rule: Rule }[]>();
  for (const rule of rulesOf(route)) {
    for (const filter of [rule, ...rule.backends].flatMap(({ filters = [] }) => filters)) {
      if (filter.type !== "extension") continue;
      const [reference] = referencesOfFilter(settings, rule, filter);
      if (reference !== undefined) append(uses, reference, { filter, rule });
    }
  }
  return [...uses].map(([reference, found]) => ({
    reference,
    filters: unique(found.map(({ filter }) => filter)) as MiddlewareUse["filters"],
    rules: unique(found.map(({ rule }) => rule)),
    ...resolveChain(snapshot, settings, [reference]),
  }));
}

export function losingUse(
  snapshot: Snapshot,
  route: OwnRoute,
  { filters: [{ field }], rules, reference }: MiddlewareUse,
  cause: string,
): Pick<Fault, "key" | "at" | "urls" | "detail" | "explains"> {
  const status = route.kind === "IngressRoute" ? "" : " The route's status does not show this.";
  return {
    key: reference,
    ...losing(snapshot, route, { field, rules, effect: "drops" }, cause + status),
  };
}

export function missingInRoute(snapshot: Snapshot, route: OwnRoute, use: MiddlewareUse): Fault {
  const [{ name, ref }] = use.filters;
  const chain = use.bad?.middleware;
  if (chain) {
    const cause = `${use.bad?.reason}. A member is a plain name in the chain's own namespace.`;
    return fault({
      ...losingUse(snapshot, route, use, cause),
      summary: `The chain in ${describe(chain)} has a member that does not exist.`,
      related: [refOf(chain)],
    });
  }

  const namespace = ref?.namespace ?? namespaceOf(route);
  const all = listAll(snapshot, "Middleware").items;
  const local = all.filter((each) => namespaceOf(each) === namespace);
  const id = name.replace(/@.*/s, "");
  // The form that an Ingress's annotation takes, or the plain name with a provider added.
  const sure = local.filter(
    (each) => each.metadata.name === id || referenceTo(each, "legacy").startsWith(`${id}@`),
  );
  const near = closest(
    id,
    local.map(({ metadata }) => metadata.name),
  );
  const meant = (
    sure.length > 0 ? sure : local.filter(({ metadata }) => near.includes(metadata.name))
  ).slice(0, 3);
  const elsewhere = all.filter(
    (each) => each.metadata.name === id && namespaceOf(each) !== namespace,
  );
  const isDotted = meant[0]?.metadata.name === name;
  const hint =
    elsewhere.length > 0
      ? ` One of that name is in another namespace: ${listOf(elsewhere.map(namespaceOf))}.`
      : "";
  const cause = isDotted
    ? "It exists, but an ExtensionRef finds no Middleware whose name holds a dot or a double dash."
    : `A route names a Middleware by its plain name, here in namespace ${namespace}.${hint}`;

  return fault({
    ...losingUse(snapshot, route, use, cause),
    summary: `Traefik has no Middleware ${name} for ${describe(route)}.`,
    related: [...meant, ...elsewhere.slice(0, 3)].map(refOf),
    fixes: (isDotted ? [] : meant).map((middleware) => {
      const safe = only(sure) !== undefined;
      const { name: value } = middleware.metadata;
      const key = route.kind === "IngressRoute" ? ["name"] : ["extensionRef", "name"];
      const draft = {
        slug: `use-${value.replaceAll(".", "-")}`,
        title: `Refer to ${value}`,
        safe,
        consequence: safe
          ? undefined
          : `Requests then pass through ${describe(middleware)}; check that it is the one meant.`,
      };
      return routeFix(
        snapshot,
        route,
        draft,
        use.filters.map(({ field }) => ({ path: [...field, ...key], value })),
      );
    }),
  });
}
