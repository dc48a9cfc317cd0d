import { listOf } from "@/lib/shared/text";
import { describeRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import {
  answer,
  MAX_LOSERS,
  percent,
  portsOf,
  ruleStep,
  serviceSteps,
  unknownAnswer,
} from "../../answers";
import { backendStateOf } from "../../backends";
import { answerOfAny, noListener, noRule, notBuilt, uncleanPath } from "../../cloud-answers";
import { findMatch } from "../../go/regexp";
import { portOf, withQuery } from "../../request";
import { describeRule } from "../../rules";
import type { Answer, Loser, Request, TraceOptions, TraceStep } from "../../types";
import { loadBalancersFor, type LoadBalancer } from "./load-balancer";
import { holds } from "./match";
import type { AlbRule, AlbCondition, AlbListener, Redirect, Target } from "./rules";

export function traceAlb(snapshot: Snapshot, request: Request, options: TraceOptions): Answer {
  return answerOfAny(
    request,
    loadBalancersFor(snapshot, request.host).map((balancer) => ({
      name: balancer.name,
      answer: withCaveats(balancer, answerOf(snapshot, balancer, request, options)),
    })),
  );
}

function withCaveats({ name, members, incomplete }: LoadBalancer, result: Answer): Answer {
  const caveats = [
    members.find(({ settings }) => settings.unseen)?.settings.unseen ?? [],
    incomplete ? `Other Ingresses may add rules to ${name}: ${incomplete}` : [],
  ];
  return { ...result, caveats: [...result.caveats, ...caveats.flat()] };
}

function answerOf(
  snapshot: Snapshot,
  balancer: LoadBalancer,
  request: Request,
  { explain }: TraceOptions,
): Answer {
  const [[obstacle] = []] = balancer.obstacles.values();
  if (obstacle)
    return notBuilt(
      obstacle.ingress,
      `The controller cannot build the load balancer of ${balancer.name}. In ${describeRef(obstacle.ingress)}, ${obstacle.reason}.`,
      balancer.addresses.length > 0,
    );
  if (balancer.unseen) return unknownAnswer("listener", balancer.unseen);

  const port = portOf(request);
  const label = `${request.scheme.toUpperCase()}:${port}`;
  const labelOf = (each: AlbListener): string => `${each.protocol}:${each.port}`;
  const listener = balancer.listeners.find((each) => labelOf(each) === label);
  if (!listener) {
    const text = `The load balancer of ${balancer.name} listens on ${listOf(balancer.listeners.map(labelOf))}, and not on ${label}. listen-ports sets this.`;
    const mayHaveMore =
      balancer.incomplete ?? balancer.members.some(({ settings }) => settings.unseen);
    return mayHaveMore ? unknownAnswer("listener", text) : noListener(label, text);
  }
  const steps: TraceStep[] = [
    { hop: "listener", state: "ok", label, text: `The load balancer of ${balancer.name}.` },
  ];
  if (listener.protocol === "HTTP" && balancer.sslRedirect) {
    const to = { status: 301, protocol: "HTTPS", port: String(balancer.sslRedirect) };
    return redirected({ type: "redirect", ...to }, request, steps, "ssl-redirect");
  }
  const unclean = uncleanPath(request, steps);
  if (unclean) return unclean;

  // Conditions that we cannot read may add any path.
  const mayMatch = (rule: AlbRule): boolean =>
    rule.unseen ? failedCondition(rule, request)?.on !== "host" : !failedCondition(rule, request);
  const winner = listener.rules.find(mayMatch) ?? listener.defaultRule;
  const losers = (explain ? listener.rules : [])
    .filter((rule) => rule !== winner && failedCondition(rule, request)?.on !== "host")
    .slice(0, MAX_LOSERS)
    .map((loser): Loser => ({ rule: loser.rule, reason: whyItLost(loser, winner, request) }));
  if (!winner) return { ...noRule(request, steps), losers };

  const open = winner.conditions.find((condition) => holds(condition, request) === undefined);
  const whyUnknown =
    winner.unseen ??
    (open && `${describeRule(winner.rule)} answers if its ${open.on} condition holds.`);
  if (whyUnknown) return { ...unknownAnswer("rule", whyUnknown, steps), losers };
  const how = winner.rule.isDefault
    ? "No rule matches, so the default backend answers"
    : "The first rule that matches";
  const result = act(snapshot, winner, request, [...steps, ruleStep(winner.rule, how)]);
  return { ...result, rule: winner.rule, losers };
}

function failedCondition({ conditions }: AlbRule, request: Request): AlbCondition | undefined {
  return conditions.find((condition) => holds(condition, request) === false);
}

/** Leaves out the values, since a header is often compared with a shared secret. */
function whyItLost(loser: AlbRule, winner: AlbRule | undefined, request: Request): string {
  const { path } = request;
  const failed = failedCondition(loser, request);
  if (!failed) {
    const isSure = !loser.unseen && loser.conditions.every((each) => holds(each, request));
    return `It ${isSure ? "matches" : "may match"}, but ${winner ? describeRule(winner.rule) : "another rule"} is tried first.`;
  }
  if (failed.on === "path") return `It does not match ${path}.`;
  return `Its condition on the ${failed.on === "header" ? `header ${failed.name}` : failed.on} does not hold.`;
}

function act(snapshot: Snapshot, winner: AlbRule, request: Request, steps: TraceStep[]): Answer {
  const { action } = winner;
  if (action.type === "redirect") return redirected(action, request, steps, "The rule's action");
  if (action.type === "forward") return forwarded(snapshot, winner, action.targets, request, steps);
  const isMissing = action.type === "missing";
  const status = isMissing ? 503 : action.status;
  const step: TraceStep = {
    hop: "service",
    state: isMissing ? "broken" : "ok",
    label: String(status),
    text: isMissing
      ? `The Ingress has no annotation ${action.annotation}.`
      : `The load balancer answers ${status} itself, as the rule's action says.`,
  };
  return answer(isMissing ? "unavailable" : "error", [...steps, step], { status });
}

function redirected(to: Redirect, request: Request, steps: TraceStep[], why: string): Answer {
  const sent: Record<string, string> = {
    protocol: request.scheme,
    host: request.host,
    port: String(portOf(request)),
    path: request.path.slice(1),
    query: request.query ?? "",
  };
  const fill = (template: string): string =>
    template.replace(
      /#\{(protocol|host|port|path|query)\}/g,
      (_, part: string) => sent[part] ?? "",
    );
  const { protocol = "#{protocol}", host = "#{host}", port = "#{port}", status } = to;
  const uri = withQuery(fill(to.path ?? "/#{path}"), fill(to.query ?? "#{query}") || undefined);
  // An ALB writes the port even when it is the scheme's own.
  const location = `${fill(protocol).toLowerCase()}://${fill(host)}:${fill(port)}${uri}`;
  const text = `${why} redirects to ${location}`;
  return answer(
    "redirect",
    [...steps, { hop: "rewrite", state: "ok", label: `${status} redirect`, text }],
    { status, location },
  );
}

function forwarded(
  snapshot: Snapshot,
  { rewrite }: AlbRule,
  targets: Target[],
  request: Request,
  before: TraceStep[],
): Answer {
  const steps = [...before];
  let upstream = withQuery(request.path, request.query);
  const groups = rewrite && findMatch(rewrite.regex, upstream);
  if (rewrite && groups) {
    if (groups[0] !== upstream)
      return unknownAnswer("rewrite", "The url-rewrite matches only a part of this URL.", steps);
    upstream = rewrite.replace.replace(/\$\{?(\d)\}?/g, (_, digit) => groups[Number(digit)] ?? "");
    steps.push({ hop: "rewrite", state: "ok", label: upstream, text: "A url-rewrite transform." });
  }

  const used = targets.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight);
  const backends = used.flatMap(({ backend, weight }) =>
    backend ? { ...backendStateOf(snapshot, backend), weight } : [],
  );
  const main = backends.find(({ state }) => state !== "down") ?? backends[0];
  if (!main || backends.length < used.length)
    return unknownAnswer("service", "The action forwards to no Service that we can follow.", steps);
  steps.push(...serviceSteps(main));
  const { service } = main;
  if (main.state === "down") return answer("unavailable", steps, { service, status: 503 });
  const total = used.reduce((sum, { weight }) => sum + weight, 0);
  return answer("proxy", steps, {
    service,
    ports: portsOf(...backends),
    upstream,
    captures: groups?.slice(1),
    candidates:
      backends.length > 1
        ? backends.map((each) => ({ service: each.service, share: percent(each.weight / total) }))
        : undefined,
    caveats: backends.filter(({ state }) => state !== "up").map(({ text }) => text),
  });
}
