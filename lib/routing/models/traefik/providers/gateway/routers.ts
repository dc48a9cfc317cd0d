import { dequal } from "dequal";
import { rulesNaming } from "@/lib/route-kinds";
import type { GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import type { Match, Rule } from "@/lib/route-kinds/types";
import { intersectHostnames, type AttachedListener } from "@/lib/routing/gateway-api";
import { patternProblem, quoteMeta } from "@/lib/routing/go/regexp";
import { hasPlaceholder } from "@/lib/snapshot/placeholders";
import { keyOf, sameRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Traefik } from "../../config/settings";
import { allOf, ANY_REQUEST, hostIs, valueTest, type Matcher, type Test } from "../../matcher";
import {
  exactRule,
  goQuote,
  priorityOf,
  regexRule,
  segmentsRule,
  withTwins,
  type PathRule,
  type Problem,
  type Router,
} from "../../routers";
import { sortOut } from "../crd/references";
import { stagesOfFilter } from "./filters";
import { traefikListenersOf } from "./listeners";

const MATCH_PRIORITIES = { method: 1_000, header: 100, query: 10 };

export function hostnameMatcher(hostname: string): Matcher {
  if (!hostname.startsWith("*.")) return hostname ? hostIs(hostname) : ANY_REQUEST;
  return { on: "host", kind: "regex", value: `^[a-z0-9.-]+${quoteMeta(hostname.slice(1))}$` };
}

function testOf(match: Match): Test {
  return match.type === "method"
    ? { on: "method", kind: "exact", value: match.value }
    : valueTest(match.type, match.name, match.value, match.isRegex);
}

function textOf(match: Match, quote: (value: string) => string): string {
  if (match.type === "method") return `Method(${goQuote(match.value)})`;
  const name = (match.type === "header" ? "Header" : "Query") + (match.isRegex ? "Regexp" : "");
  return `${name}(${goQuote(match.name)},${quote(match.value)})`;
}

function pathRuleOf(route: GatewayRoute, { path, pathType, field }: Rule): PathRule {
  if (route.kind === "HTTPRoute") {
    if (pathType === "Exact") return exactRule(path);
    return pathType === "RegularExpression" ? regexRule(path) : segmentsRule(path);
  }
  // Whatever the type says, Traefik makes an unanchored pattern of a gRPC method.
  const written = route.spec?.rules?.[Number(field[2])]?.matches?.[Number(field[4])]?.method;
  return written
    ? regexRule(`/${written.service || "[^/]+"}/${written.method || "[^/]+"}`)
    : segmentsRule("/");
}

/** All of the priority but the hostname's part. */
function matchPriorityOf(route: GatewayRoute, rule: Rule, pathText: string): number {
  const { path, pathType, matches = [], field } = rule;
  if (route.kind === "GRPCRoute")
    return priorityOf([pathText, ...matches.map((each) => textOf(each, goQuote))].join(" && "));
  const ofPath =
    pathType === "Exact"
      ? 100_000
      : pathType === "Prefix" && path === "/"
        ? 1
        : 10_000 + 100 * priorityOf(path);
  const ofMatches = matches.reduce((sum, { type }) => sum + MATCH_PRIORITIES[type], 0);
  return ofPath + ofMatches + (route.spec?.rules?.length ?? 1) - Number(field[2]);
}

function matchProblemsOf(route: GatewayRoute, rule: Rule, { dropped }: PathRule): Problem[] {
  const { field, matches = [] } = rule;
  if (route.kind === "HTTPRoute" && route.spec?.rules?.[Number(field[2])]?.matches?.length === 0) {
    const reason = "its list of matches is empty";
    return [{ cause: "no-matches", effect: "skips", reason, field: field.slice(0, -1) }];
  }
  const bad = matches.find(
    (each) => each.type !== "method" && each.isRegex && patternProblem(each.value),
  );
  const reason =
    dropped ??
    (bad && "name" in bad && `its pattern for the ${bad.type} ${bad.name} is not valid RE2`);
  return reason && !hasPlaceholder(rule.path)
    ? [{ cause: "pattern", effect: "drops", reason, field }]
    : [];
}

/** A router's name holds neither listener nor protocol, so of HTTP and HTTPS on one port the later stays. */
function overwrites(later: AttachedListener, earlier: AttachedListener): boolean {
  const [a, b] = [later.listener, earlier.listener];
  return (
    a.protocol !== b.protocol &&
    a.port === b.port &&
    sameRef(a.gateway, b.gateway) &&
    Number(a.field.at(-1)) > Number(b.field.at(-1)) &&
    dequal(later.hostnames, earlier.hostnames)
  );
}

/** The routers of one route for one of its own hostnames, which is empty for "any". */
export function gatewayRouters(
  snapshot: Snapshot,
  traefik: Traefik,
  route: GatewayRoute,
  host: string,
): Router[] {
  const { settings } = traefik;
  const listeners = traefikListenersOf(snapshot, traefik, route);
  return listeners.flatMap((attached) => {
    const { listener, hostnames, unseen } = attached;
    const hostname = intersectHostnames(host, listener.hostname);
    if (hostname === undefined || "refusal" in attached) return [];
    if (listeners.some((other) => !("refusal" in other) && overwrites(other, attached))) return [];
    const hostPriority = Math.max(...hostnames.map(({ length }) => length));

    const routers = rulesNaming(route, host).map((rule): Router => {
      const { matches = [], filters = [] } = rule;
      const path = pathRuleOf(route, rule);
      const priority = hostPriority + matchPriorityOf(route, rule, path.text);
      const { stages, problems } = sortOut(
        filters.flatMap((filter) => stagesOfFilter(settings, rule, filter)),
      );
      // One filter that the provider cannot read replaces them all, and the backends, with an error.
      const failing = problems.filter(({ effect }) => effect === "fails");
      return {
        provider: "kubernetesgateway",
        rule,
        text: [
          hostname && `Host(${goQuote(hostname)})`,
          path.text,
          ...matches.map((each) => textOf(each, () => "…")),
        ]
          .filter(Boolean)
          .join(" && "),
        priority,
        matcher: allOf(hostnameMatcher(hostname), path.path, ...matches.map(testOf)),
        family: `${keyOf(route)}/${rule.field[2]}/${rule.path}`,
        entryPoints: [attached.entryPoint],
        listener,
        host: hostname,
        tls: listener.protocol === "HTTPS",
        middlewares: failing.length > 0 ? [] : stages,
        actions: [],
        problems: [
          ...matchProblemsOf(route, rule, path),
          ...(failing.length > 0 ? failing : problems),
        ],
        caveat: attached.caveat,
        whyUnknown: settings.release.gateway.isModelled
          ? unseen?.replace(/\.$/, "")
          : "we do not model the Gateway provider of releases before 3.2",
      };
    });
    return withTwins(
      routers,
      ({ rule, matcher }) => `${rule?.field[2]} ${JSON.stringify(matcher)}`,
    );
  });
}
