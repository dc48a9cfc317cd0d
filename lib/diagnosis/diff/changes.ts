import { routesOnHost } from "@/lib/route-kinds/lookups";
import { guardChanges, type Guard } from "@/lib/routing/guards";
import { limitChanges, type Limit, type LimitChange } from "@/lib/routing/limits";
import { parseRequest, withQuery } from "@/lib/routing/request";
import { ruleKey } from "@/lib/routing/rules";
import { aspectsChanged, locationOf, reachesService, type Aspect } from "@/lib/routing/same-answer";
import type { Request, Trace } from "@/lib/routing/types";
import { groupBy } from "@/lib/shared/collections";
import { refKey } from "@/lib/snapshot/refs";
import { accessCause, forwardingCause, limitCause, routeCause } from "./causes";
import { replacedAnswer } from "./replaced-rules";
import { ask } from "./survey";
import type { Difference, Side, Sides } from "./types";

/** One request, and an answer to it from each side. */
export interface AnswerPair {
  request: Request;
  before: Trace;
  after: Trace;
  /** 0 for the answers that a trace gives first, and more for those of other controllers. */
  position: number;
}

export interface PairContext {
  sides: Sides;
  /** The two answers come from different products. */
  crossesProducts: boolean;
  /** The earlier side presents a placeholder over HTTPS. */
  lackedCertificate: boolean;
  isOddlySpelt?: boolean;
  /** A client is known to send the request. */
  isReal?: boolean;
}

/** How one pair of answers differs. Changes with one `key` make one difference. */
export interface Change extends Partial<Pick<Difference, "breaks" | "losesAccess" | "inherent">> {
  kind: Difference["kind"];
  key: string;
  cause(): string;
}

/** DNS decides which controller a client reaches, so the answer of each counts. */
export function pairsOf(request: Request, before: Trace, after: Trace): AnswerPair[] {
  const pairs: [Trace, Trace][] = [[before, after]];
  if (
    (before.others || after.others) &&
    before.outcome !== "unknown" &&
    after.outcome !== "unknown"
  ) {
    const answering = ({ others = [] }: Trace): Trace[] =>
      others.filter(({ outcome }) => outcome !== "not-found");
    const like = (one: Trace, others: Trace[]): Trace | undefined =>
      others.find(({ controller }) => controller === one.controller);
    const [were, are] = [answering(before), answering(after)];
    for (const was of were) pairs.push([was, like(was, are) ?? after]);
    for (const is of are) if (!like(is, were)) pairs.push([before, is]);
  }
  return pairs.map(([was, is], position) => ({ request, before: was, after: is, position }));
}

const withoutSlash = (url: string | undefined): string | undefined => url?.replace(/\/$/, "");

function overHttps({ host, path, query }: Request): string {
  return `https://${host}${withQuery(path, query)}`;
}

export function redirectsToHttps(request: Request, answer: Trace): boolean {
  return (
    answer.outcome === "redirect" &&
    request.scheme === "http" &&
    withoutSlash(locationOf(answer)) === withoutSlash(overHttps(request))
  );
}

function rulesKey({ request, before, after }: AnswerPair): string {
  const keyOf = ({ rule }: Trace): string => (rule ? ruleKey(rule) : "");
  // Answers that no rule gives have only their host in common.
  return before.rule || after.rule ? `${keyOf(before)} ${keyOf(after)}` : request.host;
}

export function changesIn(pair: AnswerPair, circumstances: PairContext): Change[] {
  const { request, before, after } = pair;
  const aspects = aspectsChanged(before, after);
  if (aspects.length === 0) return [];
  const ofRoute = aspects.filter((aspect) => !["forwarding", "guards", "limits"].includes(aspect));
  const changes = ofRoute.length > 0 ? routeChanges(pair, ofRoute, circumstances) : [];
  if (aspects.includes("forwarding")) {
    const cause = forwardingCause(before, after);
    changes.push({ kind: "route", key: `${rulesKey(pair)} ${cause}`, cause: () => cause });
  }

  // Guards and limits are the app's, so they say nothing when a request moves to another's rule.
  const isSameApp = (was: Trace): boolean =>
    reachesService(was) &&
    after.service !== undefined &&
    (was.service === after.service || was.rule?.path === after.rule?.path);
  if (aspects.includes("guards") && isSameApp(before))
    changes.push(...accessChanges(pair, before.guards));
  const replaced = !isSameApp(before) && replacedAnswer(pair, circumstances.sides);
  if (replaced)
    changes.push(...accessChanges(pair, replaced.guards).filter(({ losesAccess }) => losesAccess));
  if (aspects.includes("limits") && isSameApp(before))
    changes.push(...limitsChanged(pair, circumstances));
  if (after.outcome === "proxy" && redirectsToHttps(request, before)) {
    const secure = parseRequest(overHttps(request), request.headers, request.method);
    const led = ask(circumstances.sides[0], secure);
    if (isSameApp(led))
      changes.push(...accessChanges(pair, led.guards).filter(({ losesAccess }) => losesAccess));
  }
  return changes;
}

function inherentChange(
  pair: AnswerPair,
  aspects: Aspect[],
  circumstances: PairContext,
): string | undefined {
  const { request, before, after } = pair;
  if (!circumstances.crossesProducts) return undefined;
  if (circumstances.isOddlySpelt)
    return "The two controllers treat escapes, doubled slashes and dot segments in a path differently.";
  if (request.scheme === "https" && circumstances.lackedCertificate && !after.rule && before.rule)
    return "A host without a certificate is no longer served over HTTPS with a placeholder.";
  if (redirectsToHttps(request, before) && redirectsToHttps(request, after)) {
    if (aspects.includes("url"))
      return "Only one of the two redirects to HTTPS keeps a final slash.";
    return `The redirect to HTTPS has status ${after.status} in place of ${before.status}.`;
  }
  if (!before.rule && !after.rule && (before.outcome === "error" || after.outcome === "error"))
    return "One of the two controllers answers some paths itself, such as its health check.";
  if (after.outcome === "unavailable" && aspects.join() === "status")
    return `A request with no backend gets ${after.status} in place of ${before.status}.`;
  return undefined;
}

function routeChanges(pair: AnswerPair, aspects: Aspect[], circumstances: PairContext): Change[] {
  const { request, before, after } = pair;
  const inherent = inherentChange(pair, aspects, circumstances);
  if (inherent) return [{ kind: "route", key: inherent, inherent: true, cause: () => inherent }];
  const { sides, isReal } = circumstances;
  const breaks = (isReal || !isForNewHost(pair, sides)) && stopsWorking(pair, aspects, sides);
  const key = `${rulesKey(pair)} ${before.outcome} ${after.outcome} ${before.service} ${after.service} ${breaks}`;
  return [{ kind: "route", key, breaks, cause: () => routeCause(request, before, after, aspects) }];
}

/** The last answer, after the redirects that stay in the cluster. Undefined for a loop. */
function endOf(side: Side, request: Request, first: Trace, position: number): Trace | undefined {
  if (first.outcome !== "redirect" || position > 0) return first;
  const { loop, redirects } = ask(side, request, { brief: true, follow: true });
  return loop ? undefined : (redirects?.at(-1) ?? first);
}

/** A rule with no host answers for every name, which does not show that this one was in use. */
function isForNewHost({ request, before }: AnswerPair, sides: Sides): boolean {
  if (before.rule?.host !== "" || before.rule.source.kind !== "Ingress") return false;
  const [was, is] = sides.map(({ snapshot }) => routesOnHost(snapshot, request.host).items.length);
  return was === 0 && is !== 0;
}

function stopsWorking(
  { request, before, after, position }: AnswerPair,
  aspects: Aspect[],
  sides: Sides,
): boolean {
  const works = (answer?: Trace): answer is Trace =>
    answer?.outcome === "proxy" || answer?.outcome === "redirect";
  if (!works(before) || aspects.join() === "status") return false;
  // The proxy that sends this stops once its client has followed the redirect, so it is no loop.
  if (request.scheme === "https" && request.headers["x-forwarded-proto"] === "http") return false;
  const was = endOf(sides[0], request, before, position);
  // A controller's own default backend is its page for 404.
  if (!works(was) || (was.outcome === "proxy" && !was.rule)) return false;
  const is = endOf(sides[1], request, after, position);
  if (is?.outcome === "unknown") return false;
  if (!works(is)) return true;
  const fallsToDefault =
    is.outcome === "proxy" && (!is.rule || (is.rule.isDefault && !was.rule?.isDefault));
  return Boolean(fallsToDefault) && is.service !== was.service;
}

function accessChanges(pair: AnswerPair, earlier: readonly Guard[]): Change[] {
  const changes = guardChanges(earlier, pair.after.guards);
  if (changes.length === 0) return [];
  const cause = accessCause(changes);
  const losesAccess = changes.some(({ opens }) => opens);
  return [{ kind: "access", key: `${rulesKey(pair)} ${cause}`, losesAccess, cause: () => cause }];
}

/** A limit set in one of these kinds applies to every rule, so its change is reported only once. */
const CONTROLLER_WIDE = /^(ConfigMap|Deployment|DaemonSet|StatefulSet)$/;

/** One annotation or policy sets the limit of all a route's rules, so they make one difference. */
function limitOwnersKey({ before, after }: AnswerPair, changes: readonly LimitChange[]): string {
  const owners = [before.rule?.source, after.rule?.source];
  for (const change of changes)
    for (const { source } of [...change.before, ...change.after])
      if (source !== "default") owners.push(source.object);
  return owners.map((owner) => owner && refKey(owner)).join();
}

function limitsChanged(pair: AnswerPair, { crossesProducts }: PairContext): Change[] {
  const setAt = ({ before, after }: LimitChange): "default" | "controller" | "rule" => {
    const sources = [...before, ...after].map(({ source }: Limit) => source);
    if (sources.every((source) => source === "default")) return "default";
    return sources.every(
      (source) => source === "default" || CONTROLLER_WIDE.test(source.object.kind),
    )
      ? "controller"
      : "rule";
  };
  const changes = limitChanges(pair.before.limits, pair.after.limits);
  return [...groupBy(changes, setAt)].map(([place, own]): Change => {
    const cause = (): string => limitCause(own);
    const values = own.map(
      ({ kind, before, after }) => `${kind} ${before[0]?.value} ${after[0]?.value}`,
    );
    if (place === "rule")
      return { kind: "limit", key: `${limitOwnersKey(pair, own)} ${values}`, cause };
    return {
      kind: "limit",
      key: `${place} ${values}`,
      inherent: crossesProducts && place === "default",
      cause,
    };
  });
}
