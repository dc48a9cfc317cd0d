import type { GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import { describe, describeRef, refOf } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { answer, MAX_LOSERS, ruleStep, unknownAnswer } from "../../answers";
import { backendValidityOf, isGatewayRoute } from "../../gateway-api";
import { withQuery } from "../../request";
import type { Answer, Request, TraceOptions, TraceStep } from "../../types";
import { choose } from "./choose";
import { wholeRuleFailureOf, type GatewayController } from "./controllers";
import { guardsOn } from "./guards";
import { limitsOf } from "./limits";
import { arrive, type Arrival } from "./listener";
import { beatenRules, strayRules } from "./losers";
import { parameterCaveats } from "./parameters";
import { policiesOn } from "./policies";
import { serve } from "./serve";
import { tablesOn, type Entry } from "./table";

const MATCH_NAMES: Record<string, string> = { Prefix: "PathPrefix" };

/** Reasons for refusing a route that do not follow from the specification. */
const OWN_REASONS = ["UnsupportedValue", "IncompatibleFilters"];

function reportedRefusals(snapshot: Snapshot, cached: GatewayRoute, parent: string): string[] {
  // The tables are not rebuilt for a new status.
  const route = objectAt(snapshot, refOf(cached));
  if (!isGatewayRoute(route) || !route.status?.parents) return [];
  return route.status.parents
    .filter(({ parentRef }) => parentRef?.name === parent)
    .flatMap(({ conditions = [] }) => conditions)
    .filter(({ status, reason = "" }) => status === "False" && OWN_REASONS.includes(reason))
    .map(
      ({ reason, message = "" }) =>
        `The controller reports ${reason} for ${describe(route)}: ${message}`,
    );
}

function served(
  snapshot: Snapshot,
  controller: GatewayController,
  request: Request,
  { listener, port }: Arrival,
  { rule, route, unseen }: Entry,
): Answer {
  const { dialect, parent } = controller.settings;
  const matched = ruleStep(rule, `${MATCH_NAMES[rule.pathType] ?? rule.pathType} match`);
  const own = serve({ snapshot, request, rule, port, dialect });
  const { scheme, authority, path, query } = request;
  // A route that only upgrades to https leaves the choice of listener to its Gateway.
  const result =
    !listener && own.location === `${scheme}://${authority}${withQuery(path, query)}`
      ? unknownAnswer(
          "rewrite",
          `The rule would redirect this URL to itself, if ${describeRef(parent)} gives it a listener for ${scheme}.`,
        )
      : own;
  const failure = own.outcome === "proxy" && wholeRuleFailureOf(controller);
  const mayFail =
    failure &&
    rule.backends.some(
      (each) => backendValidityOf(snapshot, rule.source, each).state === "invalid",
    );
  return {
    rule,
    ...result,
    steps: [unseen ? { ...matched, state: "unknown" } : matched, ...result.steps],
    caveats: [
      ...reportedRefusals(snapshot, route, (listener?.owner ?? parent).name),
      ...(mayFail ? [failure] : []),
      ...result.caveats,
    ],
  };
}

function noRule({ host, path }: Request, hasRules: boolean): Answer {
  const text = hasRules
    ? `No rule on this listener matches ${path}.`
    : `No route on this listener serves ${host}.`;
  return answer("not-found", [{ hop: "rule", state: "broken", label: "No rule", text }], {
    status: 404,
  });
}

/** Keeps the hops that still hold. */
function asUnknown(result: Answer, reason: string): Answer {
  const held = result.steps.filter(
    ({ hop, state }: TraceStep) => hop === "listener" && state !== "broken",
  );
  return { ...unknownAnswer("rule", reason, held), losers: result.losers };
}

function answerOn(
  snapshot: Snapshot,
  controller: GatewayController,
  request: Request,
  arrival: Arrival,
  explain: boolean | undefined,
): Answer {
  const tables = tablesOn(snapshot, arrival.key, request.host);
  const choice = choose(tables, request, controller.settings.dialect);
  const { winner, whyUnknown, caveats } = choice;
  const policies = policiesOn(snapshot, controller, arrival.listener, winner);
  const result = winner
    ? served(snapshot, controller, request, arrival, winner)
    : noRule(request, tables.length > 0);
  // A comparison comes here for every region, and adding fields to a copy is slow.
  result.steps.unshift(arrival.step);
  result.caveats.push(
    ...arrival.caveats,
    ...caveats,
    ...parameterCaveats(snapshot, controller, arrival.listener, request.host, choice),
    ...policies.items.map(({ text }) => text),
    ...policies.unseen,
  );
  if (winner) {
    const { guards, unseen } = guardsOn(snapshot, arrival.listener, winner.rule, policies);
    result.guards = guards;
    result.guardsUnseen = unseen;
    if (result.service)
      result.limits = limitsOf(winner, controller.settings.dialect, policies.limits);
  }
  if (explain) {
    const entries = whyUnknown ? [] : tables.flatMap((table) => table.entries);
    const beaten = beatenRules(controller, request, entries, winner);
    const strays = strayRules(snapshot, controller, request.host, tables);
    result.losers = (winner ? [...beaten, ...strays] : [...strays, ...beaten]).slice(0, MAX_LOSERS);
  }
  const reason = whyUnknown ?? policies.items.find(({ overrides }) => overrides)?.text;
  return reason ? asUnknown(result, reason) : result;
}

export function traceGateway(
  snapshot: Snapshot,
  controller: GatewayController,
  request: Request,
  { explain }: TraceOptions,
): Answer {
  const arrival = arrive(snapshot, controller, request);
  const result =
    "outcome" in arrival
      ? { ...arrival, losers: explain ? strayRules(snapshot, controller, request.host, []) : [] }
      : answerOn(snapshot, controller, request, arrival, explain);
  const { unseen } = controller.settings;
  return unseen && result.outcome === "not-found"
    ? asUnknown(result, `${result.steps.at(-1)?.text} But ${unseen.reason}`)
    : result;
}
