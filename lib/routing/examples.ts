import { adapterOf, routeAt, hostsOf, rulesOf, type RouteObject } from "@/lib/route-kinds";
import { LARGE_ROUTE } from "@/lib/route-kinds/limits";
import { uniqueBy, perString } from "@/lib/shared/collections";
import { withVariableNames } from "@/lib/snapshot/placeholders";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { externalAddressOf } from "./addresses";
import { percentEncode, toBytes } from "./bytes";
import { claimsOf } from "./claims";
import { exampleQuery, requestMatching } from "./example-matches";
import { isGatewayRoute, listenerOriginOf } from "./gateway-api";
import { modelOf } from "./models";
import { compilePattern } from "./pcre/parse";
import { looksLikeRegex, sampleOf } from "./pcre/sample";
import { isRayDashboard } from "./ray-dashboard";
import { USUAL_PORTS } from "./request";
import type { Mapping, Origin, Request } from "./types";
import type { Rule } from "@/lib/route-kinds/types";

/** Stands for any host in the examples of a hostless rule. The suffix is reserved, so no rule names it. */
export const ANY_HOST = "any-host.invalid";

export interface ExampleUrl {
  kind: Mapping["kind"];
  url: string;
}

/** A concrete path that the rule was written for, with no final slash: "/api" for `/api(/|$)(.*)`. */
export function barePathOf({ path }: Rule): string {
  return barePathFor(path);
}

const barePathFor = perString((path): string => {
  const bytes = toBytes(path);
  const sample = looksLikeRegex(path)
    ? (sampleOf(compilePattern(bytes.replace(/\/\*$/, "/"))) ?? /^[\w/.~-]*/.exec(bytes)?.[0] ?? "")
    : bytes;
  const concrete = sample.startsWith("/") ? sample : `/${sample}`;
  return percentEncode(concrete.slice(0, 1_000), /[^!-~]|[?#%]/g).replace(/\/+$/, "");
});

function addressOf(snapshot: Snapshot, route: RouteObject): string | undefined {
  const [controller] = claimsOf(snapshot, route).controllers;
  return (
    adapterOf(route).addresses(route)[0] ??
    (controller && externalAddressOf(snapshot, controller, []).address)
  );
}

function servedOriginOf(snapshot: Snapshot, route: RouteObject, rule: Rule): Origin | undefined {
  for (const controller of claimsOf(snapshot, route).controllers) {
    const origin = modelOf(controller).originOf?.(snapshot, controller, route, rule);
    if (origin) return origin;
  }
  return isGatewayRoute(route) ? listenerOriginOf(snapshot, route, rule) : undefined;
}

/** The scheme, host and port that a user of this rule would type. */
export function originOf(snapshot: Snapshot, rule: Rule): string {
  const source = routeAt(snapshot, rule.source);
  const {
    scheme,
    port,
    host: written,
  }: Origin = (source && servedOriginOf(snapshot, source, rule)) ?? {
    scheme: source && adapterOf(source).expectsHttps(source) ? "https" : "http",
    host: rule.isDefault && source ? (hostsOf(source)[0] ?? "") : rule.host,
  };
  const host =
    withVariableNames(written).replace(/^\*/, "example") || (source && addressOf(snapshot, source));
  const suffix = port === undefined || port === USUAL_PORTS[scheme] ? "" : `:${port}`;
  return `${scheme}://${host && /^[\w.-]{1,253}$/.test(host) ? host : ANY_HOST}${suffix}`;
}

function examplePath(rule: Rule): string {
  const bare = barePathOf(rule);
  const needsSlash =
    bare === "" ||
    rule.path.endsWith("/") ||
    (looksLikeRegex(rule.path) && /\/[(.*]+\)?\$?$/.test(rule.path));
  return `${bare}${needsSlash ? "/" : ""}`;
}

export function exampleUrl(snapshot: Snapshot, rule: Rule): string {
  return `${originOf(snapshot, rule)}${examplePath(rule)}${exampleQuery(rule)}`;
}

/** A request that the rule was written for, with its method, headers and query. */
export function exampleRequest(snapshot: Snapshot, rule: Rule): Request {
  return requestMatching(rule, exampleUrl(snapshot, rule));
}

export function exampleUrls(snapshot: Snapshot, rule: Rule): ExampleUrl[] {
  const bare = barePathOf(rule);
  const origin = originOf(snapshot, rule);
  const base = `${origin}${bare}`;
  const query = exampleQuery(rule);
  const examples: ExampleUrl[] = [
    { kind: "slash", url: `${base}/${query}` },
    { kind: "bare", url: `${base}${bare ? "" : "/"}${query}` },
    { kind: "subpath", url: `${base}/a/b${query}` },
    { kind: "query", url: `${origin}${examplePath(rule)}${exampleQuery(rule, "page=2")}` },
    { kind: "near-miss", url: `${base}${bare ? "x" : "/"}${query}` },
  ];
  if (isRayDashboard(snapshot, rule.backend))
    examples.splice(1, 0, { kind: "fragment", url: `${base}/${query}#/actors` });
  return uniqueBy(examples, ({ url }) => url);
}

const MOST_RULES_WITH_VARIANTS = 5_000;

/** For work on all of these routes: whether a route's rules get `exampleUrls`, or one URL each. */
export function variantsAllowedAmong(
  routes: readonly RouteObject[],
): (route: RouteObject) => boolean {
  const total = routes.reduce((sum, route) => sum + rulesOf(route).length, 0);
  return (route) => total <= MOST_RULES_WITH_VARIANTS && rulesOf(route).length <= LARGE_ROUTE;
}
