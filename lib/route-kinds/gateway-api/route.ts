/** What HTTPRoutes and GRPCRoutes have in common. Files lack the CRDs' defaults, so they are set here. */
import { perObject, unique } from "@/lib/shared/collections";
import { groupOf, isKind, KINDS } from "@/lib/snapshot/kinds";
import type { ObjectOf } from "@/lib/snapshot/objects";
import { namespaceOf, refOf, type FieldPath, type ObjectRef } from "@/lib/snapshot/refs";
import type {
  Filter,
  Match,
  PathEditor,
  PathModifier,
  RouteKind,
  Rule,
  WeightedBackend,
} from "../types";

export const GATEWAY_GROUP = "gateway.networking.k8s.io";

export type GatewayRoute = ObjectOf<"HTTPRoute" | "GRPCRoute">;

export type AttachingRoute = ObjectOf<"HTTPRoute" | "GRPCRoute" | "TLSRoute" | "TCPRoute">;
type WrittenParent = NonNullable<NonNullable<AttachingRoute["spec"]>["parentRefs"]>[number];
type WrittenRule<R extends GatewayRoute> = NonNullable<NonNullable<R["spec"]>["rules"]>[number];
type WrittenFilter = NonNullable<WrittenRule<GatewayRoute>["filters"]>[number];

/** One of a rule's alternatives. */
export type RequestMatch = Pick<Rule, "path" | "pathType" | "matches">;

export function valueMatches(
  type: "header" | "query",
  written: { type?: string; name: string; value: string }[] = [],
): Match[] {
  return written.map(({ name, value, type: how }) => ({
    type,
    name,
    value,
    isRegex: how === "RegularExpression",
  }));
}

/** Undefined for a kind that we do not read. */
export function refTo(
  group: string,
  kind: string,
  namespace: string,
  name: string,
): ObjectRef | undefined {
  const isRead = isKind(kind) && KINDS[kind].apiVersions.some((each) => groupOf(each) === group);
  return isRead ? { kind, namespace, name } : undefined;
}

function pathModifierOf(
  written: NonNullable<WrittenFilter["urlRewrite"]>["path"],
): PathModifier | undefined {
  if (!written) return undefined;
  return written.type === "ReplacePrefixMatch"
    ? { replaces: "prefix", value: written.replacePrefixMatch ?? "" }
    : { replaces: "path", value: written.replaceFullPath ?? "" };
}

function filtersOf(route: GatewayRoute, written: WrittenFilter[] = [], at: FieldPath): Filter[] {
  return written.map(({ type, urlRewrite, requestRedirect, extensionRef }, position): Filter => {
    const field = at.concat("filters", position);
    if (type === "URLRewrite")
      return {
        type: "rewrite",
        field,
        hostname: urlRewrite?.hostname,
        path: pathModifierOf(urlRewrite?.path),
      };
    if (type === "RequestRedirect") {
      const { scheme, hostname, port, path, statusCode: status = 302 } = requestRedirect ?? {};
      return {
        type: "redirect",
        field,
        scheme,
        hostname,
        port,
        status,
        path: pathModifierOf(path),
      };
    }
    if (type !== "ExtensionRef" || !extensionRef) return { type: "other", field, name: type };
    const { group = "", kind = "", name } = extensionRef;
    return {
      type: "extension",
      field,
      group,
      kind,
      name,
      ref: refTo(group, kind, namespaceOf(route), name),
    };
  });
}

function backendsOf(
  route: GatewayRoute,
  rule: WrittenRule<GatewayRoute>,
  at: FieldPath,
): WeightedBackend[] {
  return (rule.backendRefs ?? []).map((written, position) => {
    const {
      group = "",
      kind = "Service",
      namespace = namespaceOf(route),
      name,
      port,
      weight = 1,
    } = written;
    const field = at.concat("backendRefs", position);
    return {
      weight,
      field,
      ...(group === "" && kind === "Service"
        ? { service: { namespace, name, port } }
        : { other: { group, kind, namespace, name } }),
      ...(written.filters?.length && { filters: filtersOf(route, written.filters, field) }),
    };
  });
}

/** A route that names none is for any host, which is "". */
export function hostnamesOf({ spec }: AttachingRoute): string[] {
  return spec?.hostnames?.length ? unique(spec.hostnames) : [""];
}

/** Undefined unless it is a Gateway or a ListenerSet. A Service as parent makes a mesh route. */
export function parentNamedBy(
  route: AttachingRoute,
  written: WrittenParent,
): ObjectRef | undefined {
  const { group = GATEWAY_GROUP, kind = "Gateway", namespace = namespaceOf(route), name } = written;
  return group === GATEWAY_GROUP && (kind === "Gateway" || kind === "ListenerSet")
    ? { kind, namespace, name }
    : undefined;
}

/** The Gateways and ListenerSets that it asks for. */
export function parentsOf(route: AttachingRoute): ObjectRef[] {
  return (route.spec?.parentRefs ?? []).flatMap((written) => parentNamedBy(route, written) ?? []);
}

/** A `Rule` is one hostname and one match: its field is `spec.rules[i].matches[j]`, written or not. */
export function gatewayRouteKind<K extends GatewayRoute["kind"]>(
  kind: K,
  matchesOf: (rule: WrittenRule<ObjectOf<K> & GatewayRoute>) => RequestMatch[],
  pathEditorOf: (rule: Rule) => PathEditor | undefined,
): RouteKind<K> {
  const rules = perObject((route: GatewayRoute): Rule[] => {
    const source = refOf(route);
    const written = route.spec?.rules ?? (kind === "HTTPRoute" ? [{}] : []);
    return (written as WrittenRule<ObjectOf<K> & GatewayRoute>[]).flatMap((rule, ruleIndex) => {
      const at = ["spec", "rules", ruleIndex];
      const backends = backendsOf(route, rule, at);
      const shared = {
        source,
        filters: filtersOf(route, rule.filters, at),
        backends,
        backend: backends.find(({ service, weight }) => service && weight > 0)?.service,
      };
      return matchesOf(rule).flatMap((match, matchIndex) =>
        hostnamesOf(route).map((host) => ({
          field: at.concat("matches", matchIndex),
          ...shared,
          host,
          ...match,
        })),
      );
    });
  });
  const adapter: RouteKind<GatewayRoute["kind"]> = {
    kind,
    crossesNamespaces: true,
    rules,
    hosts: hostnamesOf,
    references: (route) =>
      [
        ...parentsOf(route),
        ...unique(rules(route).flatMap(({ filters = [] }) => filters)).flatMap((filter) =>
          filter.type === "extension" && filter.ref ? [filter.ref] : [],
        ),
      ].map((ref) => ({ ref })),
    // Addresses and TLS belong to the Gateway.
    addresses: () => [],
    expectsHttps: () => false,
    placement: ({ spec }) => spec?.parentRefs,
    pathEditor: (_route, rule) => pathEditorOf(rule),
    editBackend: ({ field }, to) =>
      "name" in to
        ? { path: [...field, "name"], value: to.name }
        : { path: [...field, "port"], value: to.port },
  };
  return adapter as RouteKind<K>;
}
