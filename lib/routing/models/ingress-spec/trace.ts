import type { Ingress } from "@/lib/snapshot/objects";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { answer, portsOf, ruleStep, serviceSteps, unknownAnswer } from "../../answers";
import { backendStateOf } from "../../backends";
import { isClaimedBy } from "../../claims";
import { withQuery } from "../../request";
import { defaultRuleOf, pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { describeRule, sameRule, wildcardOf } from "../../rules";
import { ingressesOnHost } from "@/lib/route-kinds/ingress/lookups";
import type { Answer, Loser, Request, RuleReading, TraceOptions } from "../../types";
import type { Rule } from "@/lib/route-kinds/types";
import type { OtherController } from "./settings";

/** Annotations that are bookkeeping, certificates or load balancer set-up, never routing. */
const HARMLESS_PREFIX =
  /(^|\.)(helm\.sh|cert-manager\.io|argoproj\.io|fluxcd\.io|cattle\.io|kubectl\.kubernetes\.io|external-dns\.alpha\.kubernetes\.io|app\.kubernetes\.io)\/|^ingress-doctor\/|^[^/]*$/;
const HARMLESS_NAME =
  /\/(ingress\.(class|global-static-ip-name|regional-static-ip-name)|tls-acme|scheme|target-type|tags|subnets|security-groups|load-balancer-(name|attributes)|certificate-arn|managed-certificates|ssl-policy|healthcheck-.*|success-codes|backends|(https-)?(forwarding-rule|target-proxy)|url-map|ssl-cert)$/;

function routingAnnotation({ settings }: OtherController, ingress: Ingress): string | undefined {
  return Object.keys(ingress.metadata.annotations ?? {}).find(
    (key) =>
      !HARMLESS_PREFIX.test(key) &&
      !HARMLESS_NAME.test(key) &&
      (!settings.known ||
        [...settings.known.prefixes, "kubernetes.io/ingress."].some((prefix) =>
          key.startsWith(prefix),
        )),
  );
}

export function claimedOn(
  snapshot: Snapshot,
  controller: OtherController,
  host: string,
): Ingress[] {
  return ingressesOnHost(snapshot, host).items.filter((ingress) =>
    isClaimedBy(snapshot, controller, ingress),
  );
}

function withoutSlash(path: string): string {
  return path.replace(/\/+$/, "");
}

function matches(rule: Rule, path: string): boolean {
  if (rule.pathType === "Exact") return path === rule.path;
  const prefix = withoutSlash(rule.path);
  return path === prefix || path.startsWith(`${prefix}/`);
}

/** The longest path wins, and Exact wins a draw. */
function rank(rule: Rule): number {
  return rule.pathType === "Exact" ? rule.path.length * 2 + 1 : withoutSlash(rule.path).length * 2;
}

/** What a path starts with, in any case, if some controller could take this rule to match it. */
export function widestPrefixOf({ path }: Rule): string {
  if (path.includes("|")) return "";
  return withoutSlash(/^[\w/-]*/.exec(path)?.[0] ?? "").replace(/[^/]$/, "");
}

function mayMatch(rule: Rule, path: string): boolean {
  return path.toLowerCase().startsWith(widestPrefixOf(rule).toLowerCase());
}

export function traceSpec(
  snapshot: Snapshot,
  controller: OtherController,
  request: Request,
  { explain }: TraceOptions,
): Answer {
  const hosts = [request.host, wildcardOf(request.host), ""].filter((host) => host !== undefined);
  const ingresses = hosts.flatMap((host) => claimedOn(snapshot, controller, host));
  for (const ingress of ingresses) {
    const annotation = routingAnnotation(controller, ingress);
    if (annotation)
      return unknownAnswer(
        "rule",
        `Annotation ${annotation} on Ingress ${ingress.metadata.name} may change how ${controller.name} routes this host.`,
      );
  }
  if (/\/\/|\/\.\.?(\/|$)|%/.test(request.path)) {
    return unknownAnswer(
      "rule",
      "The specification does not say whether escapes, dot segments and doubled slashes are cleaned before matching.",
    );
  }

  for (const host of hosts) {
    const rules = claimedOn(snapshot, controller, host)
      .flatMap(pathRulesOf)
      .filter((rule) => rule.host === host);
    const vague = rules.find(
      (rule) =>
        rule.pathType === "ImplementationSpecific" &&
        rule.path !== "" &&
        mayMatch(rule, request.path),
    );
    if (vague)
      return unknownAnswer(
        "rule",
        `${describeRule(vague)} is ImplementationSpecific, so ${controller.name} decides what it matches.`,
      );

    const [winner, runnerUp] = rules
      .filter((rule) => matches(rule, request.path))
      .sort((a, b) => rank(b) - rank(a));
    if (!winner) continue;
    if (
      runnerUp &&
      rank(runnerUp) === rank(winner) &&
      JSON.stringify(runnerUp.backend) !== JSON.stringify(winner.backend)
    ) {
      return unknownAnswer(
        "rule",
        `${describeRule(winner)} and ${describeRule(runnerUp)} tie, and the specification does not say which wins.`,
      );
    }
    return {
      ...serve(snapshot, controller, request, winner),
      losers: explain ? losersOf(rules, winner, request) : [],
    };
  }

  const fallbacks = ingresses.flatMap((ingress) => defaultRuleOf(ingress) ?? []);
  const [fallback] = fallbacks;
  if (
    fallbacks.some(({ backend }) => JSON.stringify(backend) !== JSON.stringify(fallback?.backend))
  ) {
    return unknownAnswer(
      "rule",
      "Several default backends could answer, and the specification does not say which.",
    );
  }
  if (fallback) return serve(snapshot, controller, request, fallback);
  return answer(
    "not-found",
    [{ hop: "rule", state: "broken", label: "No rule", text: `No rule matches ${request.path}.` }],
    {
      status: 404,
      losers: explain
        ? losersOf(
            ingresses.flatMap(pathRulesOf).filter(({ host }) => hosts.includes(host)),
            undefined,
            request,
          )
        : [],
    },
  );
}

function advantageOf(winner: Rule, loser: Rule): string {
  if (rank(winner) === rank(loser)) return "matches as closely";
  return withoutSlash(winner.path) === withoutSlash(loser.path)
    ? "is Exact, which wins"
    : "is longer";
}

function losersOf(rules: Rule[], winner: Rule | undefined, { path }: Request): Loser[] {
  return rules
    .filter((rule) => rule !== winner)
    .map((rule) => ({
      rule,
      reason:
        winner && matches(rule, path)
          ? `It matches, but ${describeRule(winner)} ${advantageOf(winner, rule)}.`
          : `It does not match ${path}.`,
    }));
}

function serve(
  snapshot: Snapshot,
  controller: OtherController,
  request: Request,
  rule: Rule,
): Answer {
  const matched = ruleStep(
    rule,
    rule.isDefault ? "No path matches, so the default backend answers" : `${rule.pathType} match`,
  );
  if (!rule.backend)
    return {
      ...unknownAnswer(
        "service",
        `The target is not a Service, so ${controller.name} decides the answer.`,
        [matched],
      ),
      rule,
    };
  const backend = backendStateOf(snapshot, rule.backend);
  const steps = [matched, ...serviceSteps(backend)];
  if (backend.state === "down") {
    // The specification names no status for this.
    return answer("unavailable", steps, { rule, service: backend.service });
  }
  const caveats = backend.state === "unseen" ? [backend.text] : [];
  return answer("proxy", steps, {
    rule,
    service: backend.service,
    ports: portsOf(backend),
    upstream: withQuery(request.path, request.query),
    caveats,
  });
}

export function readSpec(
  _snapshot: Snapshot,
  _controller: OtherController,
  ingress: Ingress,
  rule: Rule,
): RuleReading {
  if (sameRule(rule, defaultRuleOf(ingress))) return { match: "default", state: "active" };
  return {
    match: (
      {
        Exact: "exact",
        Prefix: "prefix",
        ImplementationSpecific: "unknown",
        RegularExpression: "regex",
      } as const
    )[rule.pathType],
    state: "active",
  };
}
