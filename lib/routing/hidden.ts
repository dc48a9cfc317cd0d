import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { unknownAnswer } from "./answers";
import type { Trace } from "./types";

/**
 * A user who sees part of a cluster must not be given a wrong answer, nor the names of what they
 * may not read. So the whole cluster is asked too, and only the fact that it disagrees comes out.
 */
export function withHiddenRules(
  snapshot: Snapshot,
  seen: Trace,
  traceIn: (whole: Snapshot) => Trace,
): Trace {
  if (!snapshot.unfiltered) return seen;
  const real = traceIn(snapshot.unfiltered);
  const unknown = (reason: string, label: string): Trace => {
    const answer = unknownAnswer("rule", reason);
    const steps = answer.steps.map((step) => ({ ...step, label }));
    const losers = seen.rule ? [{ rule: seen.rule, reason }, ...seen.losers] : seen.losers;
    return { url: seen.url, ...answer, steps, losers };
  };

  if (real.rule && !objectAt(snapshot, real.rule.source))
    return unknown(
      "A hidden rule wins this URL: it is in a namespace that you may not read.",
      "Hidden rule",
    );
  if (seen.outcome === "unknown" || destinationOf(real) === destinationOf(seen)) return seen;
  return unknown("Objects that you may not read change the answer to this URL.", "Hidden objects");
}

/** Leaves out whether the Service has ready endpoints, which a trace marks as unseen by itself. */
function destinationOf({ outcome, service, location, candidates, upstream }: Trace): string {
  const reached = outcome === "proxy" || outcome === "unavailable";
  return JSON.stringify(reached ? [service, candidates, upstream] : [outcome, location]);
}
