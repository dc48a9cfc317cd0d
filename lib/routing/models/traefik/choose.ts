/** Which of the routers near a request answers it, and why the others do not. */
import { listOf } from "@/lib/shared/text";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { unknownAnswer } from "../../answers";
import { describeRule } from "../../rules";
import { BESIDE_THE_ROUTE, sameAnswer } from "../../same-answer";
import type { Answer, Loser } from "../../types";
import { byRank, isTlsOn, joins, load } from "./loading";
import type { Router } from "./routers";
import { verdictOn, type Visit } from "./visit";
import type { Contender } from "./serve";
import type { Traefik } from "./config/settings";

/** A wider tie is unknown without running each contender. */
const MOST_TIED = 8;

const MISSES = {
  host: "this host",
  method: "this method",
  header: "the request's headers",
  query: "the request's query",
} as const;

export function whyMisses(router: Router, visit: Visit): string | undefined {
  const { entryPoint, passage, path } = visit;
  const { matcher, text, listener } = router;
  if (!verdictOn(matcher, visit)) {
    if (!verdictOn(matcher, visit, "path")) return `${text} does not match ${path}.`;
    const part = (["host", "method", "header", "query"] as const).find(
      (on) => !verdictOn(matcher, visit, on),
    );
    return `${text} does not match ${part ? MISSES[part] : "this request"}.`;
  }
  if (!joins(router, entryPoint)) return `It is not on entry point ${entryPoint.name}.`;
  if (isTlsOn(router, entryPoint) === (passage.scheme === "https")) return undefined;
  if (passage.scheme !== "https") return "It is a TLS router, which never answers plain HTTP.";
  if (listener) return `Its listener, ${listener.name}, is for plain HTTP.`;
  const own = router.provider === "kubernetescrd" ? "IngressRoute no tls" : "Ingress no router.tls";
  return `It is not a TLS router: entry point ${entryPoint.name} has no http.tls, and the ${own}.`;
}

/** For a router that matches the request and does not answer it. */
export function whyOutranked(
  snapshot: Snapshot,
  { settings }: Traefik,
  router: Router,
  winner: Router | undefined,
  { entryPoint }: Visit,
): string {
  if (winner?.provider === "internal" && winner.priority > router.priority)
    return `Entry point ${entryPoint.name} redirects the request first.`;
  if (winner && winner.priority > router.priority)
    return `Its priority, ${router.priority}, is below ${winner.priority}.`;
  const loaded = load(snapshot, settings, router, entryPoint);
  return "dropped" in loaded
    ? `Traefik drops it: ${loaded.dropped}.`
    : `Another router has the same priority, ${router.priority}, and takes precedence.`;
}

/** The loaded routers of the highest rank, and the dropped ones that would have beaten them. */
export function choose(
  snapshot: Snapshot,
  { settings }: Traefik,
  matching: Router[],
  visit: Visit,
): { best: Contender[]; dropped: Loser[] } {
  const compare = byRank(settings);
  const best: Contender[] = [];
  const dropped: Loser[] = [];
  for (const router of matching.sort(compare)) {
    if (best[0] && compare(best[0].router, router) < 0) break;
    const loaded = load(snapshot, settings, router, visit.entryPoint);
    if ("dropped" in loaded) {
      if (router.rule && !loaded.replacedBy)
        dropped.push({ rule: router.rule, reason: `Traefik drops it: ${loaded.dropped}.` });
      continue;
    }
    const verdict = verdictOn(router.matcher, visit);
    const whyUnknown =
      router.whyUnknown ?? (typeof verdict === "boolean" ? undefined : verdict.unknown);
    const relative = best.findIndex(
      (other) => router.family && other.router.family === router.family,
    );
    if (relative < 0) best.push({ router, whyUnknown, ...loaded });
    else if (best[relative]?.whyUnknown) best[relative] = { router, whyUnknown, ...loaded };
    if (best.length > MOST_TIED) break;
  }
  return { best, dropped };
}

/** A tie has no stable winner, so it has an answer only when every contender gives the same one. */
export function decide(answers: Answer[], best: Contender[]): Answer | undefined {
  const [first, ...others] = answers;
  if (!first) return undefined;
  if (
    best.length <= MOST_TIED &&
    others.every((other) => sameAnswer(first, other, BESIDE_THE_ROUTE))
  )
    return others.every((other) => sameAnswer(first, other))
      ? first
      : {
          ...first,
          guardsUnseen:
            "Routers that tie differ in their guards, limits or ports, and chance picks one.",
        };
  const names = best.map(({ router }) => (router.rule ? describeRule(router.rule) : router.text));
  return unknownAnswer(
    "rule",
    `${listOf(best.length > MOST_TIED ? [...names.slice(0, 2), "many more"] : names)} have the same priority, ${best[0]?.router.priority}. Traefik picks one by chance, and may pick another after a restart.`,
  );
}
