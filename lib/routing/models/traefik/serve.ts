import { groupBy, unique } from "@/lib/shared/collections";
import { qualifiedName } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { answer, portsOf, ruleStep, serviceSteps, unknownAnswer, percent } from "../../answers";
import { canaryStep } from "../../canaries";
import type { Answer, TraceStep } from "../../types";
import { perform, type Action, type Ending, type Passage } from "./middlewares/actions";
import type { EntryPoint } from "./config/entry-points";
import { escapedPath } from "../../go/url";
import { describeListener } from "../../gateway-api";
import type { Release } from "./config/versions";
import type { Target } from "./destinations";
import { upstreamOf, type LoadedRouter } from "./loading";
import { forwardedUri } from "./request-path";
import { LAST_RESORT, type Router } from "./routers";
import type { TraefikSettings } from "./config/settings";
import type { Upstream } from "./upstreams";

/** A router that matches the request and that Traefik has loaded. */
export interface Contender extends LoadedRouter {
  router: Router;
  /** Why we cannot tell whether it matches, or whether Traefik has it. */
  whyUnknown?: string;
}

function listenerSteps({ listener }: Router, entryPoint: EntryPoint): TraceStep[] {
  if (!listener) return [];
  const text = `Entry point ${entryPoint.name} serves ${describeListener(listener)}, in one table with all of Traefik's other routes.`;
  return [{ hop: "listener", state: "ok", label: listener.name, text, object: listener.owner }];
}

function routerStep({ rule, text, priority, provider }: Router, entryPoint: EntryPoint): TraceStep {
  if (provider === "internal")
    return {
      hop: "rule",
      state: "ok",
      label: `Entry point ${entryPoint.name}`,
      text: `Entry point ${entryPoint.name} redirects every request, before any route.`,
    };
  if (!rule)
    return {
      hop: "rule",
      state: "ok",
      label: "Default backend",
      text: "No rule matches, so Traefik's default backend answers.",
    };
  return ruleStep(
    rule,
    priority === LAST_RESORT
      ? "No rule matches, which leaves"
      : `Router ${text} has the highest priority, ${priority}`,
  );
}

function canarySteps({ rule, canary, auxiliary }: Router): TraceStep[] {
  if (!rule || !canary) return [];
  const { share, triggers } = canary;
  const pick = share === 1 ? "canary" : share === 0 ? "primary" : "either";
  const why =
    pick === "either"
      ? `Chance decides: ${percent(share)} of the requests go to the canary.`
      : `${auxiliary ? "The header or cookie that this router tests" : `A weight of ${percent(share)}`} picks the ${pick}.`;
  return [canaryStep(rule, canary.rule, { pick, why, triggers })];
}

export function failure(status: number, text: string, before: TraceStep[] = []): Answer {
  const hop = before.length > 0 ? "rewrite" : "rule";
  return answer("error", [...before, { hop, state: "broken", label: String(status), text }], {
    status,
  });
}

function ended(ending: Ending, { label, object }: Action, steps: TraceStep[]): Answer {
  const step = { hop: "rewrite", object } as const;
  switch (ending.outcome) {
    case "redirect": {
      const text = `${label} answers ${ending.status} to ${ending.location}.`;
      return answer(
        "redirect",
        [...steps, { ...step, state: "ok", label: `${ending.status} redirect`, text }],
        ending,
      );
    }
    case "error": {
      const text = `${label} answers ${ending.status}: ${ending.reason}.`;
      return answer(
        "error",
        [...steps, { ...step, state: "broken", label: String(ending.status), text }],
        { status: ending.status },
      );
    }
    case "unknown":
      return unknownAnswer(
        "rewrite",
        `We cannot tell what ${label} does: ${ending.reason}.`,
        steps,
      );
  }
}

function proxied(upstream: Upstream, uri: string, steps: TraceStep[]): Answer {
  const all = [...steps, ...serviceSteps(upstream)];
  const { service } = upstream;
  if (upstream.state === "down") return answer("unavailable", all, { service, status: 503 });
  return answer("proxy", all, {
    service,
    ports: portsOf(upstream),
    upstream: uri,
    caveats: upstream.state === "unseen" ? [upstream.text] : [],
  });
}

function reached(target: Target, uri: string, steps: TraceStep[]): Answer {
  if ("upstream" in target) return proxied(target.upstream, uri, steps);
  if ("unknown" in target) return unknownAnswer("service", target.unknown, steps);
  const { status, label, text, object } = target;
  return answer(
    status === 503 || status === undefined ? "unavailable" : "error",
    [...steps, { hop: "service", state: "broken", label, text, object }],
    { status, service: object && qualifiedName(object) },
  );
}

/** A request part of the way through a router. */
interface Progress {
  passage: Passage;
  steps: TraceStep[];
  caveats: string[];
}

function withProgress({ passage, caveats }: Progress, result: Answer): Answer {
  return Object.assign({}, result, {
    captures: passage.captures,
    caveats: [...caveats, ...result.caveats],
  });
}

/** Gives an answer when one of the actions ends the request. */
function through(actions: Action[], start: Progress, release: Release): Progress | Answer {
  const progress = { ...start, steps: [...start.steps], caveats: [...start.caveats] };
  for (const action of actions) {
    const { passage, steps, caveats } = progress;
    // Buffering refuses a body for its size, whoever sends it.
    if (action.type === "guard" && action.label !== "buffering")
      caveats.push(`${action.label} may refuse the request, depending on who sends it.`);
    const next = perform(action, passage, release);
    if ("outcome" in next) return withProgress(progress, ended(next, action, steps));
    if (next.uri !== passage.uri) {
      steps.push({
        hop: "rewrite",
        state: "ok",
        label: next.uri,
        text: `${action.label} turns ${passage.uri} into ${next.uri}.`,
        object: action.object,
      });
    }
    progress.passage = next;
  }
  return progress;
}

function deliver(
  { target, actions, caveat }: LoadedRouter["destinations"][number],
  start: Progress,
  release: Release,
): Answer {
  const progress = through(actions, start, release);
  if ("outcome" in progress) return progress;
  const { passage, steps, caveats } = progress;
  const uri = forwardedUri(passage);
  if (caveat) caveats.push(caveat);
  if (!uri.startsWith("/"))
    caveats.push("The path has no leading slash, so most backends answer 400.");
  const result = reached(target, uri, steps);
  const text =
    "The stripped prefix holds a control character, which X-Forwarded-Prefix cannot carry.";
  return withProgress(
    progress,
    result.outcome === "proxy" && passage.hasBadHeader ? failure(500, text, steps) : result,
  );
}

function withCanary(primary: Answer, other: Answer, share: number): Answer {
  if (share === 1) return other;
  if (!primary.service) return primary;
  return {
    ...primary,
    ports: { ...other.ports, ...primary.ports },
    candidates: [
      { service: primary.service, share: percent(1 - share) },
      { service: other.service ?? "", share: percent(share) },
    ],
    caveats: [
      ...primary.caveats,
      `A canary takes ${percent(share)} of these requests to ${other.service}.`,
    ],
  };
}

/** The largest share that reaches a Service speaks for the split. */
function split(parts: { result: Answer; share: number }[]): Answer | undefined {
  if (parts.length < 2) return parts[0]?.result;
  const unknown = parts.find(({ result }) => result.outcome === "unknown");
  if (unknown) return unknown.result;
  const nameOf = ({ service, steps }: Answer): string => service ?? steps.at(-1)?.label ?? "";
  const shares = [...groupBy(parts, ({ result }) => `${nameOf(result)} ${result.outcome}`).values()]
    .flatMap(([first, ...more]) =>
      first ? { ...first, share: more.reduce((sum, { share }) => sum + share, first.share) } : [],
    )
    .sort((a, b) => b.share - a.share);
  const main = (shares.find(({ result }) => result.outcome === "proxy") ?? shares[0])?.result;
  if (!main || shares.length === 1) return main;

  const notes = shares.flatMap(({ result, share }) =>
    result.outcome === "proxy" && result.upstream === main.upstream
      ? result.caveats
      : result.outcome === "proxy"
        ? `${result.service} receives ${result.upstream}.`
        : `${percent(share)} of these requests get ${result.status ?? "an error"}. ${result.steps.at(-1)?.text}`,
  );
  return {
    ...main,
    ports: Object.assign({}, ...shares.map(({ result }) => result.ports)),
    candidates: shares.map(({ result, share }) => ({
      service: nameOf(result),
      share: percent(share),
    })),
    caveats: unique([...main.caveats, ...notes]),
  };
}

function answerOf(
  snapshot: Snapshot,
  settings: TraefikSettings,
  { router, actions, destinations, whyUnknown }: Contender,
  entryPoint: EntryPoint,
  passage: Passage,
): Answer {
  const { release } = settings;
  const before = listenerSteps(router, entryPoint);
  const steps = [...before, routerStep(router, entryPoint)];
  const start = { passage, steps, caveats: router.caveat ? [router.caveat] : [] };
  if (whyUnknown) {
    const reason = `We cannot tell whether router ${router.text} answers: ${whyUnknown}.`;
    return withProgress(start, unknownAnswer("rule", reason, before));
  }
  const refused = entryPoint.refusedEscapes.find((escape) =>
    escapedPath(passage.url).includes(escape),
  );
  if (refused) {
    const text = `Entry point ${entryPoint.name} refuses paths that hold ${refused}.`;
    return withProgress(start, failure(400, text, steps));
  }

  const passed = through(actions, start, release);
  if ("outcome" in passed) return passed;
  // A Middleware that answers by itself leaves a canary no part.
  const progress = {
    ...passed,
    steps: passed.steps.toSpliced(steps.length, 0, ...canarySteps(router)),
  };
  const result = split(
    (router.redirectsOnly ? [] : destinations).map((destination) => ({
      result: deliver(destination, progress, release),
      share: destination.share,
    })),
  );
  if (!result) {
    // A redirect-only router whose redirect did not fire falls to Traefik's noop service.
    const text = "The router only redirects, and the request already is what it would redirect to.";
    return withProgress(progress, failure(418, text, progress.steps));
  }
  const { canary } = router;
  if (!canary || canary.share === 0) return result;
  const target = { upstream: upstreamOf(snapshot, settings, router, canary.backend) };
  const other = deliver(
    { target, share: canary.share, middlewares: [], actions: [] },
    progress,
    release,
  );
  return withCanary(result, other, canary.share);
}

/** Runs one router: its middlewares in order, then its Services. */
export function serve(
  snapshot: Snapshot,
  settings: TraefikSettings,
  contender: Contender,
  entryPoint: EntryPoint,
  received: Passage,
): Answer {
  const result = answerOf(snapshot, settings, contender, entryPoint, received);
  return Object.assign(result, { rule: contender.router.rule });
}
