import type { GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import { listOf } from "@/lib/shared/text";
import { sameRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { describeRule, ruleKey, sameRule } from "../../rules";
import { MAX_LOSERS } from "../../answers";
import { isClaimedBy } from "../../claims";
import {
  attachmentsOf,
  describeListener,
  gatewayRoutesOnHost,
  intersectHostnames,
} from "../../gateway-api";
import { hostsOf, rulesOf, type RouteObject } from "@/lib/route-kinds";
import type { Rule } from "@/lib/route-kinds/types";
import type { Loser, RuleReading } from "../../types";
import { patternProblem } from "../../go/regexp";
import { rulesHiding } from "./hiding";
import { allActionsOf, byRank, isTlsOn, joins, load } from "./loading";
import { isOn } from "./providers/nginx/annotations";
import { isAttached } from "./providers/nginx/canary";
import { isCanary, whyInvalid, whySecretFails } from "./providers/nginx/ingresses";
import { parentProblemsOf } from "./providers/crd/routers";
import { traefikGatewaysOf, traefikListenersOf } from "./providers/gateway/listeners";
import { implies, isKnown, leadOf, pathTestOf } from "./matcher";
import type { Router } from "./routers";
import type { Traefik, TraefikSettings } from "./config/settings";
import { isServedByIngressProvider, routersNear, routersOfRule, tableOf, tablesFor } from "./table";

function matchOf({ matcher }: Router): RuleReading["match"] {
  const kind = pathTestOf(matcher)?.kind;
  if (kind === "exact" || kind === "regex") return kind;
  return kind || isKnown(matcher) ? "prefix" : "unknown";
}

/** The entry points and schemes on which a router answers. */
function doorsOf(router: Router, { entryPoints, certain }: TraefikSettings): string[] {
  const known = entryPoints
    .filter((entryPoint) => joins(router, entryPoint))
    .map((entryPoint) => `${entryPoint.name} ${isTlsOn(router, entryPoint)}`);
  return certain
    ? known
    : [
        ...known,
        ...(router.entryPoints ?? []).filter(
          (name) => !entryPoints.some((each) => each.name === name),
        ),
      ];
}

type Rivalry = Pick<RuleReading, "by" | "reason"> & { isTie?: true };

function rivalryOf(
  snapshot: Snapshot,
  traefik: Traefik,
  rule: Rule,
  router: Router,
  host: string,
): Rivalry | undefined {
  const { settings } = traefik;
  const compare = byRank(settings);
  const open = new Set(doorsOf(router, settings));
  const path = pathTestOf(router.matcher);
  const tables = tablesFor(snapshot, traefik, router.host ?? host);
  const rivals = routersNear(
    tables,
    path && path.kind !== "regex" ? path.value : leadOf(router.matcher),
  );

  let tied: Rule | undefined;
  for (const rival of rivals) {
    const order = compare(rival, router);
    if (order > 0 || (order === 0 && tied)) continue;
    if (!rival.rule || rival.auxiliary || rival.whyUnknown || isSameRoute(rival.rule, rule))
      continue;
    if (!implies(router.matcher, rival.matcher)) continue;
    // Of two rules that tie on the very same requests, only the second is reported.
    if (
      order === 0 &&
      implies(rival.matcher, router.matcher) &&
      ruleKey(rival.rule) > ruleKey(rule)
    )
      continue;
    const shared = doorsOf(rival, settings).filter((door) => open.has(door));
    if (shared.length === 0 || "dropped" in load(snapshot, settings, rival)) continue;
    if (order === 0) tied = rival.rule;
    else for (const door of shared) open.delete(door);
    if (open.size > 0) continue;
    return {
      by: rival.rule,
      reason: `The rule ${describeRule(rival.rule)} matches all its requests with priority ${rival.priority}, against ${router.priority}.`,
    };
  }
  const isAhead = (rival: Router): boolean =>
    compare(rival, router) < 0 &&
    rival.rule !== undefined &&
    !(rival.auxiliary || rival.whyUnknown || isSameRoute(rival.rule, rule)) &&
    [...open].every((door) => doorsOf(rival, settings).includes(door)) &&
    !("dropped" in load(snapshot, settings, rival));
  const hiding = open.size > 0 ? rulesHiding(router, tables, isAhead) : [];
  if (hiding.length > 0)
    return {
      by: hiding[0],
      reason: `All its requests go to ${listOf(hiding.map(describeRule))}, with a higher priority.`,
    };
  return (
    tied && {
      by: tied,
      isTie: true,
      reason: `It has the same priority, ${router.priority}, as ${describeRule(tied)}, so Traefik picks one of them by chance.`,
    }
  );
}

/** The hosts and matches of one written rule share its backends, so none is lost to another. */
function isSameRoute(a: Rule, b: Rule): boolean {
  return (
    sameRule(a, b) ||
    (a.source.kind !== "Ingress" && sameRef(a.source, b.source) && a.field[2] === b.field[2])
  );
}

/** Why no listener of this Traefik serves the rule. Undefined when we cannot tell. */
function whyNoListener(
  snapshot: Snapshot,
  traefik: Traefik,
  route: GatewayRoute,
  rule: Rule,
): string | undefined {
  const taking = traefikListenersOf(snapshot, traefik, route);
  for (const each of taking) {
    if ("refusal" in each && intersectHostnames(rule.host, each.listener.hostname) !== undefined)
      return `Traefik refuses ${describeListener(each.listener)}, which ${each.refusal.reason}.`;
  }
  const attachments = attachmentsOf(snapshot, route);
  if (attachments.some(({ state }) => state === "unseen")) return undefined;
  if (taking.length > 0) return `No listener that takes the route serves ${rule.host}.`;
  const [reason] = attachments.flatMap((each) => (each.state === "refused" ? each.reason : []));
  return reason ?? "Traefik does not read ListenerSets.";
}

/** The Gateway API rules that name the host and have no router. */
export function unservedRules(snapshot: Snapshot, traefik: Traefik, host: string): Loser[] {
  if (!traefik.settings.gateway || traefikGatewaysOf(snapshot, traefik).gateways.size === 0)
    return [];
  return gatewayRoutesOnHost(snapshot, host)
    .slice(0, MAX_LOSERS)
    .filter((route) => isClaimedBy(snapshot, traefik, route))
    .flatMap((route) => {
      const rule = rulesOf(route).find((each) => each.host === host);
      const isServed = !rule || routersOfRule(tableOf(snapshot, traefik, host), rule).length > 0;
      const reason = !isServed && whyNoListener(snapshot, traefik, route, rule);
      return rule && reason ? [{ rule, reason }] : [];
    });
}

function withoutRouter(
  snapshot: Snapshot,
  traefik: Traefik,
  route: RouteObject,
  rule: Rule,
): Omit<RuleReading, "match"> {
  const dropped = (reason: string): Omit<RuleReading, "match"> => ({
    state: "dropped",
    reason: `Traefik does not load it: ${reason}.`,
  });
  const { crd } = traefik.settings;
  if (route.kind === "IngressRoute") {
    const [problem] = crd ? parentProblemsOf(snapshot, crd, route) : [];
    return problem ? dropped(problem.reason) : { state: "active" };
  }
  if (route.kind !== "Ingress") {
    const reason = whyNoListener(snapshot, traefik, route, rule);
    return reason ? { state: "dropped", reason } : { state: "active" };
  }
  const ingress = route;
  const { nginx } = traefik.settings;
  if (!nginx || isServedByIngressProvider(snapshot, traefik, ingress))
    return dropped("a default backend counts only on an Ingress with no rules");
  const skipped = whyInvalid(ingress, nginx);
  if (skipped) return dropped(skipped);
  if (isCanary(ingress)) {
    return isAttached(snapshot, traefik, ingress, rule)
      ? { state: "canary" }
      : {
          ...dropped(
            "a canary needs endpoints, and a primary with the same namespace, host, path and path type",
          ),
          cause: "canary",
        };
  }
  if (isOn(ingress, "ssl-passthrough")) return { state: "active", rewrite: "TLS passthrough" };
  return dropped(
    whySecretFails(snapshot, ingress, nginx) ??
      (rule.backend ? "another default backend comes first" : "its backend is not a Service"),
  );
}

export function readTraefik(
  snapshot: Snapshot,
  traefik: Traefik,
  route: RouteObject,
  rule: Rule,
): RuleReading {
  const { settings } = traefik;
  const host = rule.isDefault ? (hostsOf(route)[0] ?? "") : rule.host;
  const own = routersOfRule(tableOf(snapshot, traefik, host), rule);
  const [router] = own;
  if (!router) {
    const written =
      rule.pathType === "Exact"
        ? "exact"
        : rule.pathType === "RegularExpression"
          ? "regex"
          : "prefix";
    return {
      match: rule.isDefault ? "default" : written,
      ...withoutRouter(snapshot, traefik, route, rule),
    };
  }

  const match = rule.isDefault ? "default" : matchOf(router);
  const loaded = load(snapshot, settings, router);
  if ("dropped" in loaded) {
    const { replacedBy: by } = loaded;
    if (by && isSameRoute(by, rule)) return { match, state: "active" };
    if (by) {
      const reason = `The rule ${describeRule(by)} repeats it, and the later one counts.`;
      return { match, state: "shadowed", by, reason };
    }
    const path = pathTestOf(router.matcher);
    const isPattern =
      loaded.cause === "pattern" || (path?.kind === "regex" && patternProblem(path.value));
    return {
      match,
      state: "dropped",
      cause: isPattern ? "pattern" : undefined,
      reason: `Traefik does not load it: ${loaded.dropped}.`,
    };
  }
  const labels = allActionsOf(loaded).flatMap(({ type, label }) => (type === "guard" ? [] : label));
  const rewrite = labels.join(", ") || undefined;

  const rivalries = own
    .filter((each) => doorsOf(each, settings).length > 0)
    .map((each) => rivalryOf(snapshot, traefik, rule, each, host));
  const rivalry =
    rivalries.find((each) => each?.isTie) ?? (rivalries.every(Boolean) ? rivalries[0] : undefined);
  return rivalry
    ? { match, state: "shadowed", rewrite, by: rivalry.by, reason: rivalry.reason }
    : { match, state: "active", rewrite };
}
