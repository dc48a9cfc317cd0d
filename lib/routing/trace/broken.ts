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
