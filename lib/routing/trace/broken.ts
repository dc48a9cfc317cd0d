import type { Outcome, Trace } from "../types";

export function isFailure(outcome: Outcome): boolean {
  return outcome === "not-found" || outcome === "unavailable" || outcome === "error";
}

/** The rules may route a request that a hop then breaks, or redirect it to one that fails. */
export function isBroken({ outcome, steps, loop, redirects = [] }: Trace): boolean {
  return (
    isFailure(outcome) ||
    loop === true ||
    steps.some(({ state }) => state === "broken") ||
    redirects.some(isBroken)
  );
}
