import { perObject, unique } from "@/lib/shared/collections";
import { withSharedParts } from "@/lib/shared/shared-parts";
import type { IngressRoute } from "@/lib/snapshot/objects";
import { namespaceOf, refOf, type FieldPath, type ObjectRef } from "@/lib/snapshot/refs";
import { MOST_RULES } from "../limits";
import type { Filter, Match, Reference, RouteKind, Rule, WeightedBackend } from "../types";
import {
  alternativesOf,
  apparentHosts,
  hostOf,
  isHostCall,
  isPathCall,
  splitByHost,
  type Alternative,
} from "./alternatives";
import { matchPathEditor } from "./path-editor";
import { describeExpression, parseRule, valuesOf, type Expression } from "./syntax";

export const TRAEFIK_GROUP = "traefik.io";

export type WrittenRoute = NonNullable<NonNullable<IngressRoute["spec"]>["routes"]>[number];
export type WrittenService = NonNullable<WrittenRoute["services"]>[number];

/** A rule, with the part of `match` that it stands for. That is missing if `match` does not parse. */
export interface RouteAlternative {
  rule: Rule;
  written: WrittenRoute;
  terms?: Alternative;
}

/** A name with `@` is a provider's own, and does not say which object it stands for. */
function refTo(
  kind: ObjectRef["kind"],
  { name, namespace }: { name?: string; namespace?: string },
  route: IngressRoute,
): ObjectRef | undefined {
  return name && !name.includes("@")
    ? { kind, namespace: namespace || namespaceOf(route), name }
    : undefined;
}

function filtersOf(
  route: IngressRoute,
  middlewares: WrittenRoute["middlewares"] = [],
  at: FieldPath,
): Filter[] {
  return middlewares.map((written, position) => ({
    type: "extension",
    field: at.concat("middlewares", position),
    group: TRAEFIK_GROUP,
    kind: "Middleware",
    name: written.name,
    ref: refTo("Middleware", written, route),
  }));
}

function backendsOf(
  route: IngressRoute,
  services: WrittenService[] = [],
  at: FieldPath,
): WeightedBackend[] {
  return services.map(({ kind, name, port, weight = 1, middlewares, ...rest }, position) => {
    const namespace = rest.namespace || namespaceOf(route);
    const field = at.concat("services", position);
    return {
      ...(!kind || kind === "Service"
        ? { service: { namespace, name, port } }
        : { other: { group: TRAEFIK_GROUP, kind, namespace, name } }),
      // Traefik ignores the weight of a lone service.
      weight: services.length === 1 ? 1 : weight,
      field,
      ...(middlewares?.length && { filters: filtersOf(route, middlewares, field) }),
    };
  });
}

function matchOf(term: Expression): Match | undefined {
  if (!("name" in term)) return undefined;
  const [name = "", value, ...more] = valuesOf(term);
  if (term.name === "Method" && value === undefined)
    return { type: "method", value: name.toUpperCase() };
  const [, type, regexp] = /^(Header|Query)s?(Regexp)?$/.exec(term.name) ?? [];
  if (!type || value === undefined || more.length > 0 || name.includes("=")) return undefined;
  return { type: type === "Header" ? "header" : "query", name, value, isRegex: Boolean(regexp) };
}

type RequestTests = Pick<Rule, "host" | "path" | "pathType" | "matches" | "condition">;

function testsOf(terms: Alternative): RequestTests {
  const [host, path] = [terms.find(isHostCall), terms.find(isPathCall)];
  const others = terms.filter((term) => term !== host && term !== path);
  const rest = others.filter((term) => !matchOf(term));
  const [only] = rest;
  return {
    host: hostOf(terms),
    path: path?.arguments[0]?.value ?? "",
    // PathPrefix compares characters, where a Prefix compares segments.
    pathType:
      path?.name === "Path"
        ? "Exact"
        : path?.name === "PathRegexp"
          ? "RegularExpression"
          : "ImplementationSpecific",
    matches: others.map(matchOf).filter((match) => match !== undefined),
    ...(only && { condition: describeExpression(rest.length > 1 ? { all: rest } : only) }),
  };
}

/** A `Rule` is one host and path of one of `spec.routes`, which is its field. */
export const routeAlternativesOf = perObject((route: IngressRoute): RouteAlternative[] => {
  const source = refOf(route);
  let count = 0;
  return (route.spec?.routes ?? []).flatMap((written, position) => {
    const field = ["spec", "routes", position];
    const { backends, filters } = withSharedParts({
      backends: backendsOf(route, written.services, field),
      filters: filtersOf(route, written.middlewares, field),
    });
    const backend = backends.find(({ service, weight }) => service && weight > 0)?.service;
    const ruleWith = (tests: RequestTests & Pick<Rule, "alternative">): Rule => ({
      source,
      field,
      filters,
      backends,
      backend,
      ...tests,
    });
    const parsed = parseRule(written.match ?? "");
    if (parsed.state === "parsed") {
      // Thousands of short rules could each multiply out to hundreds.
      const alternatives = (count > MOST_RULES ? splitByHost : alternativesOf)(parsed.expression);
      count += alternatives.length;
      return alternatives.map((terms, alternative) => ({
        written,
        // The copy has no spare capacity.
        terms: [...terms],
        rule: ruleWith(alternative > 0 ? { ...testsOf(terms), alternative } : testsOf(terms)),
      }));
    }
    const unread = ruleWith({ ...testsOf([]), condition: "a rule that cannot be read" });
    return (parsed.state === "invalid" ? apparentHosts(written.match ?? "") : [""]).map(
      (host): RouteAlternative => ({ written, rule: { ...unread, host } }),
    );
  });
});

const rules = perObject((route: IngressRoute): Rule[] =>
  routeAlternativesOf(route).map(({ rule }) => rule),
);

function references(route: IngressRoute): Reference[] {
  const { routes = [], tls, parentRefs = [] } = route.spec ?? {};
  const services = routes.flatMap(({ services = [] }) => services);
  return [
    refTo("Secret", { name: tls?.secretName }, route),
    refTo("TLSOption", tls?.options ?? {}, route),
    ...parentRefs.map((parent) => refTo("IngressRoute", parent, route)),
    ...[...routes, ...services]
      .flatMap(({ middlewares = [] }) => middlewares)
      .map((middleware) => refTo("Middleware", middleware, route)),
    ...services
      .filter(({ kind }) => kind === "TraefikService")
      .map((service) => refTo("TraefikService", service, route)),
  ].flatMap((ref) => (ref ? [{ ref }] : []));
}

export const ingressRouteKind: RouteKind<"IngressRoute"> = {
  kind: "IngressRoute",
  crossesNamespaces: true,
  rules,
  hosts: perObject((route: IngressRoute) => unique(rules(route).map(({ host }) => host))),
  references,
  // It has no status.
  addresses: () => [],
  expectsHttps: ({ spec: { tls, entryPoints = [] } = {} }) =>
    tls !== undefined ||
    (entryPoints.length > 0 && entryPoints.every((name) => /^(websecure|https)$/i.test(name))),
  placement: ({ spec }) => [spec?.ingressClassName, spec?.entryPoints, spec?.parentRefs],
  pathEditor(route, rule) {
    const own = routeAlternativesOf(route).find((each) => each.rule === rule);
    return own && matchPathEditor(rule, own.written.match ?? "", own.terms);
  },
  editBackend: ({ field }, to) =>
    "name" in to
      ? { path: [...field, "name"], value: to.name }
      : { path: [...field, "port"], value: to.port },
};
