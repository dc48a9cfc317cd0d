import { SEVERITIES, type Finding } from "@/lib/checks/types";
import { barePathOf } from "@/lib/routing/examples";
import { parseRequest } from "@/lib/routing/request";
import { sameRule } from "@/lib/routing/rules";
import { trace } from "@/lib/routing/trace";
import type { Hop, Request, TraceStep, Trace } from "@/lib/routing/types";
import { isRouteKind } from "@/lib/route-kinds";
import type { Rule } from "@/lib/route-kinds/types";
import { unique, uniqueBy } from "@/lib/shared/collections";
import { qualifiedName, sameRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import {
  gatewayFindingsOfRequest,
  gatewayFindingsOfRule,
  isGatewayPart,
  parentsOfRule,
} from "./gateway-scope";
import {
  familyOf,
  findingsOfRule,
  isShared,
  routesIn,
  rulesOnHost,
  type RuleFinding,
} from "./rule-scope";
import { findingsAbout } from "./select";

export interface PathFinding {
  finding: Finding;
  hop: Hop;
  /** It is about a competing rule, so this request may well be served as it was meant to be. */
  isRival?: boolean;
}

export interface DiagnosedTrace extends Trace {
  /** The ids of the findings on this request's path, its redirects included. */
  findings: string[];
}

export interface TraceDiagnosis {
  trace: DiagnosedTrace;
  findings: Finding[];
}

/** With no rule to answer, this many of the nearest are searched for the cause. */
const MOST_NEAR_MISSES = 3;

/**
 * The findings on the path of one request, or of every request that a rule answers: worst first,
 * without silenced ones. Every page, command and report goes by this.
 */
export function findingsOnPath(
  snapshot: Snapshot,
  path: Trace | Rule,
  ignore: readonly string[] = [],
): PathFinding[] {
  const found = "steps" in path ? alongTrace(snapshot, path) : alongRule(snapshot, path);
  return uniqueBy(found, ({ finding }) => finding.id)
    .filter(({ finding }) => !ignore.includes(finding.id) && !ignore.includes(finding.check))
    .sort((a, b) => rankOf(a.finding) - rankOf(b.finding));
}

/** The full trace that pages, commands and reports show. */
export function diagnoseRequest(
  snapshot: Snapshot,
  request: Request,
  ignore: readonly string[] = [],
  via?: string,
): TraceDiagnosis {
  const answer = trace(snapshot, request, { explain: true, follow: true, via });
  return diagnoseTrace(snapshot, answer, ignore);
}

/** Shows each finding on its hop. */
export function diagnoseTrace(
  snapshot: Snapshot,
  answer: Trace,
  ignore: readonly string[] = [],
): TraceDiagnosis {
  const own = findingsOnPath(snapshot, answer, ignore);
  const redirects = answer.redirects?.map((next) => diagnoseTrace(snapshot, next, ignore));
  const others = answer.others?.map((other) => diagnoseTrace(snapshot, other, ignore).trace);
  const findings = unique([
    ...own.map(({ finding }) => finding),
    ...(redirects ?? []).flatMap((next) => next.findings),
  ]);
  const steps = own.reduce(withFinding, answer.steps);
  const cause = own.find((each) => explainsBreak(each, answer.url, steps));
  const marked: DiagnosedTrace = {
    ...answer,
    steps,
    ...(cause && { brokenBy: cause.finding.id }),
    ...(redirects && { redirects: redirects.map((next) => next.trace) }),
    ...(others && { others }),
    findings: findings.map(({ id }) => id),
  };
  return { trace: marked, findings };
}

/** On the controller, its address or a listener, which many routes have in common. */
export function isBeforeRule({ hop }: PathFinding): boolean {
  return hop === "address" || hop === "controller" || hop === "listener";
}

function rankOf({ severity }: Finding): number {
  return SEVERITIES.indexOf(severity);
}

function isBackendHop(hop: Hop): boolean {
  return hop === "service" || hop === "endpoints";
}

/** A warning counts only where it is about the backend, or about this very URL. */
function explainsBreak(
  { finding: { severity, urls }, hop, isRival }: PathFinding,
  url: string,
  steps: readonly TraceStep[],
): boolean {
  const broken = steps.find(({ state }) => state === "broken")?.hop;
  if (!broken || isRival || severity === "info") return false;
  if (isBackendHop(hop)) return isBackendHop(broken);
  // What is wrong with a route may keep it from its controller or listener, or fail its rewrite.
  const isThere =
    hop === broken || (hop === "rule" && broken !== "address" && !isBackendHop(broken));
  return isThere && (severity === "error" || urls.includes(url));
}

/** An error breaks its hop. A warning about the backend leaves it open whether the app answers. */
function withFinding(steps: TraceStep[], { finding, hop, isRival }: PathFinding): TraceStep[] {
  const { severity, summary } = finding;
  const isBackend = isBackendHop(hop);
  if (severity === "info" || (severity === "warning" && !isBackend)) return steps;
  const state = severity === "error" && !isRival ? "broken" : "unknown";
  const index = steps.findLastIndex((step) => step.hop === hop);
  const step = steps[index];
  const isShown = (other: TraceStep): boolean =>
    other.state === "broken" && (other.hop === hop || (isBackend && isBackendHop(other.hop)));
  if (!step || step.state === state || steps.some(isShown)) return steps;
  return steps.with(index, { ...step, state, text: `${step.text} ${summary}` });
}

function alongRule(snapshot: Snapshot, rule: Rule): PathFinding[] {
  return [
    ...sharedBy(snapshot, rule),
    ...gatewayFindingsOfRule(snapshot, rule),
    ...findingsOfRule(snapshot, rule).map((each) => placed(rule, each)),
  ];
}

function sharedBy(snapshot: Snapshot, { source }: Rule): PathFinding[] {
  return findingsAbout(snapshot, source)
    .filter((finding) => isShared(finding))
    .map((finding) => ({
      finding,
      hop: familyOf(finding) === "Load balancers" ? "address" : "controller",
    }));
}

function placed({ source }: Rule, { finding, about }: RuleFinding): PathFinding {
  const isOwn = sameRef(finding.object, source);
  if (about === "backend") return { finding, hop: isOwn ? "service" : "endpoints" };
  return { finding, hop: "rule", isRival: !isOwn && isRouteKind(finding.object.kind) };
}

function alongTrace(snapshot: Snapshot, answer: Trace): PathFinding[] {
  const request = parseRequest(answer.url);
  const { scheme, host, path } = request;
  const taken = rulesTaken(snapshot, answer);
  // A controller that drops a whole object does not list its rules as losers.
  const losers =
    answer.outcome === "not-found" && answer.losers.length === 0
      ? rulesOnHost(snapshot, host)
      : answer.losers.map(({ rule }) => rule);
  const expected = writtenFor(path, losers, answer.rule);
  const near =
    answer.outcome === "not-found" && expected.length === 0 ? nearMisses(path, losers) : [];
  const passed = answer.steps.flatMap(({ object }) =>
    object && isGatewayPart(object) ? [object] : [],
  );
  // With no rule to answer, the cause may be on a Gateway that the request never got to.
  const unanswered = losers.length > 0 ? [...expected, ...near] : rulesOnHost(snapshot, host);
  const meant = passed.length > 0 && answer.rule ? [] : answer.rule ? taken : unanswered;
  const parents = [...passed, ...meant.flatMap((rule) => parentsOfRule(snapshot, rule))];
  return [
    ...gatewayFindingsOfRequest(snapshot, request, parents),
    ...(answer.rule ? taken : [...expected, ...near])
      .flatMap((rule) => sharedBy(snapshot, rule))
      .filter(({ hop }) => hasTroubleAt(answer, hop)),
    ...taken.flatMap((rule) =>
      findingsOfRule(snapshot, rule)
        .filter(({ about }) =>
          about === "backend"
            ? reachesBackend(answer, rule, taken.length > 1)
            : about !== "certificate" || scheme === "https",
        )
        .map((each) => placed(rule, each)),
    ),
    ...expected.flatMap((rule) => whyItLost(snapshot, answer, rule)),
    ...near.flatMap((rule) =>
      findingsOfRule(snapshot, rule)
        .filter(({ about }) => about === "source" || (about === "match" && isAlike(path, rule)))
        .map(({ finding }): PathFinding => ({ finding, hop: "rule" })),
    ),
    // A certificate serves its whole host, whichever rule answers.
    ...(scheme === "https" ? losers.filter((rule) => rule.host === host) : []).flatMap((rule) =>
      findingsOfRule(snapshot, rule)
        .filter(({ about }) => about === "certificate")
        .map(({ finding }): PathFinding => ({ finding, hop: "rule", isRival: true })),
    ),
    ...passedObjects(snapshot, answer, taken),
  ];
}

/** A controller can have faults that a request does not meet, such as a spare address. */
function hasTroubleAt({ steps }: Trace, hop: Hop): boolean {
  return steps.some(
    (step) =>
      (step.hop === hop && step.state !== "ok") ||
      (step.hop === "controller" && step.state === "broken"),
  );
}

/** The winning rule, and that of a canary which shares its place. */
function rulesTaken(snapshot: Snapshot, { rule, steps }: Trace): Rule[] {
  if (!rule) return [];
  const canaries = steps
    .flatMap(({ hop, object }) =>
      hop === "rule" && object && !sameRef(object, rule.source) ? routesIn(snapshot, object) : [],
    )
    .map((route) => route.rule)
    .filter(({ host, path }) => host === rule.host && path === rule.path);
  return [rule, ...canaries];
}

/** A redirect comes before the backend. Of a primary and its canary, only the one picked counts. */
function reachesBackend(answer: Trace, { backend }: Rule, hasCanary: boolean): boolean {
  const { outcome, service, candidates = [] } = answer;
  if (outcome === "redirect") return false;
  const reached = [service, ...candidates.map((candidate) => candidate.service)];
  return !hasCanary || !backend || reached.includes(qualifiedName(backend));
}

/** The losers that were written for this path most closely, and no less so than the winner. */
function writtenFor(path: string, losers: Rule[], winner: Rule | undefined): Rule[] {
  const beaten = winner?.isDefault ? undefined : winner;
  const covering = losers.filter((rule) => {
    const bare = barePathOf(rule);
    return (
      `${path}/`.startsWith(`${bare}/`) &&
      (rule.pathType !== "Exact" || path.length <= bare.length + 1) &&
      (!beaten || hostRank(rule) >= hostRank(beaten))
    );
  });
  const longest = [...covering, ...(beaten ? [beaten] : [])].reduce(
    (most, rule) => Math.max(most, barePathOf(rule).length),
    0,
  );
  return covering.filter((rule) => barePathOf(rule).length === longest);
}

function hostRank({ host }: Rule): number {
  return host === "" ? 0 : host.startsWith("*") ? 1 : 2;
}

function whyItLost(snapshot: Snapshot, { rule: winner }: Trace, rule: Rule): PathFinding[] {
  if (findingsAbout(snapshot, rule.source).length === 0) return [];
  const states = routesIn(snapshot, rule.source)
    .filter((route) => sameRule(route.rule, rule))
    .map(({ state }) => state);
  const [isDropped, isUnclaimed] = [states.includes("dropped"), states.includes("unclaimed")];
  const isRival = winner?.host === rule.host && barePathOf(winner) === barePathOf(rule);
  const counts = {
    match: true,
    // A canary's annotations decide whether it gets the request.
    source: !isRival || isDropped || isUnclaimed || states.includes("canary"),
    // Traefik drops a rule whose Service is missing.
    backend: isDropped || (isUnclaimed && !winner),
    certificate: false,
  };
  return [
    ...(isUnclaimed ? sharedBy(snapshot, rule).filter(({ hop }) => hop === "controller") : []),
    ...findingsOfRule(snapshot, rule).filter(({ about }) => counts[about]),
  ].map(({ finding }) => ({ finding, hop: "rule", isRival }));
}

/** Losers come nearest first. A hostless rule is there for every URL, so only its path counts. */
function nearMisses(path: string, losers: Rule[]): Rule[] {
  return losers
    .filter((rule) => rule.host !== "" || isAlike(path, rule))
    .slice(0, MOST_NEAR_MISSES);
}

function isAlike(path: string, rule: Rule): boolean {
  return path.split("/")[1] === barePathOf(rule).split("/")[1];
}

/** The faults of the controller, its Service, a Middleware or a stand-in backend themselves. */
function passedObjects(snapshot: Snapshot, { steps }: Trace, taken: Rule[]): PathFinding[] {
  // What a rule's source and Service hold for other rules and ports is not on this path.
  const isOfRule = ({ object, hop }: TraceStep): boolean =>
    hop === "rule" ||
    taken.some(
      ({ source, backends }) =>
        object &&
        (sameRef(object, source) ||
          backends.some(
            ({ service }) => service && sameRef(object, { kind: "Service", ...service }),
          )),
    );
  return steps
    .filter((step) => !isOfRule(step) && !(step.object && isGatewayPart(step.object)))
    .toReversed()
    .flatMap(({ object, hop }) =>
      object
        ? findingsAbout(snapshot, object)
            .filter((finding) => finding.severity !== "info" && sameRef(finding.object, object))
            .map((finding) => ({ finding, hop }))
        : [],
    );
}
