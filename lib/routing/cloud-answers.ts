import { listOf } from "@/lib/shared/text";
import type { ObjectRef } from "@/lib/snapshot/refs";
import { answer, unknownAnswer } from "./answers";
import { BESIDE_THE_ROUTE, sameAnswer } from "./same-answer";
import type { Answer, Request, TraceStep } from "./types";

export function noRule({ path }: Request, before: TraceStep[]): Answer {
  const text = `No rule matches ${path}.`;
  return answer(
    "not-found",
    [...before, { hop: "rule", state: "broken", label: "No rule", text }],
    {
      status: 404,
    },
  );
}

export function noListener(label: string, text: string): Answer {
  return answer("unavailable", [{ hop: "listener", state: "broken", label, text }]);
}

/** A load balancer that exists already keeps the rules that it had. */
export function notBuilt(object: ObjectRef, why: string, exists: boolean): Answer {
  const text = exists ? `${why} It keeps its earlier rules, which we cannot see.` : why;
  const step: TraceStep = { hop: "listener", state: "broken", label: "Not built", text, object };
  return exists ? answer("unknown", [step], { caveats: [text] }) : answer("unavailable", [step]);
}

/** Whether it has doubled slashes, dot segments or needless escapes, which each proxy treats in its own way. */
export function needsCleaning(path: string): boolean {
  return /\/\/|\/\.\.?(\/|$)|%(2[d-f]|[3-7])/i.test(path);
}

export function uncleanPath({ path }: Request, before: TraceStep[]): Answer | undefined {
  return needsCleaning(path)
    ? unknownAnswer(
        "rule",
        "We do not model how this load balancer cleans escapes, dot segments and doubled slashes.",
        before,
      )
    : undefined;
}

/** One controller may make several load balancers for a host, and DNS picks among them. */
export function answerOfAny(request: Request, all: { name: string; answer: Answer }[]): Answer {
  const [first, second] = all;
  if (!first || !second) return first?.answer ?? noRule(request, []);
  const dnsDecides = `${listOf(all.map(({ name }) => name))} each have a load balancer for this host, and DNS decides which one a client reaches.`;
  const serving = all
    .map((each) => each.answer)
    .filter(({ outcome, rule }) => rule ?? ["redirect", "unknown"].includes(outcome));
  const [chosen = first.answer, ...others] = serving;
  return others.some((other) => !sameAnswer(chosen, other, BESIDE_THE_ROUTE))
    ? unknownAnswer("listener", dnsDecides)
    : {
        ...chosen,
        guardsUnseen: others.length > 0 ? dnsDecides : undefined,
        caveats: [...chosen.caveats, dnsDecides],
      };
}
