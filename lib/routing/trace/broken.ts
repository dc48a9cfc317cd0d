import { BACKTRACKS } from "../pcre/match";
import type { Trace } from "../types";

/**
 * The rules may route a request that a hop then breaks, or redirect it to one that fails. An error
 * with no broken hop is a fixed response, which its rule asks for.
 */
export function isBroken({ outcome, steps, loop, redirects = [] }: Trace): boolean {
  return (
    outcome === "not-found" ||
    outcome === "unavailable" ||
    loop === true ||
    steps.some(({ state }) => state === "broken") ||
    redirects.some(isBroken)
  );
}

export function withRedirects(first: Trace): Trace[] {
  return [first, ...(first.redirects ?? [])];
}

/** Of a request and its redirects, the one to lead with: the last, unless only an earlier one breaks. */
export function leadingTrace(first: Trace): Trace {
  if (first.loop) return first;
  const all = withRedirects(first);
  return all.findLast((each) => isBroken({ ...each, redirects: [] })) ?? all.at(-1) ?? first;
}

/** A pattern took all the steps that the matcher has for one request. */
export function spentMatcher({ outcome, steps }: Trace): boolean {
  return outcome === "unknown" && steps.some(({ text }) => text.includes(BACKTRACKS));
}
