import type { Region } from "@/lib/routing/regions/partition";
import { withQuery } from "@/lib/routing/request";
import { sameRule } from "@/lib/routing/rules";
import type { Trace } from "@/lib/routing/types";
import type { AnswerPair } from "./changes";
import { rewriteTextsOf, type RequestRegion } from "./requests";

export interface Trial<T> {
  found: T;
  /** False where it may hold for this host alone. */
  holdsElsewhere: boolean;
}

/**
 * What a trial of further paths found for a pair of rewrites in a region. The other listener, and
 * other hosts with the same paths, then need only the region's witness.
 */
export class RewriteTrials<T> {
  private readonly byRegion = new WeakMap<Region, Map<string, T>>();

  once(region: RequestRegion, pair: AnswerPair, run: () => Trial<T>): T {
    const key = keyOf(region, pair);
    if (key === undefined) return run().found;
    const results = this.byRegion.get(region.paths) ?? new Map<string, T>();
    const known = results.get(key);
    if (known !== undefined) return known;
    const { found, holdsElsewhere } = run();
    if (holdsElsewhere) this.byRegion.set(region.paths, results.set(key, found));
    return found;
  }
}

/** A model gives two rewrites one text only if they have the same results. */
function keyOf(
  { rewriting, extras }: RequestRegion,
  { request, before, after }: AnswerPair,
): string | undefined {
  const sent = withQuery(request.path, request.query);
  const effects = [before, after].map((answer, side) =>
    effectOf(answer, sent, rewriting[side] ?? []),
  );
  return effects.includes(undefined) ? undefined : JSON.stringify([extras, effects]);
}

function effectOf(
  { outcome, controller, rule, upstream, others, steps }: Trace,
  sent: string,
  rewriting: RequestRegion["rewriting"][number],
): unknown[] | undefined {
  const own = rewriteTextsOf(rewriting.filter((each) => sameRule(each.rule, rule)));
  // Among several rewrites or controllers, which one acts may depend on the host or the listener.
  if (outcome !== "proxy" || others || own.length > 1) return undefined;
  const hops = steps.filter(({ hop }) => hop === "rewrite").length;
  return upstream !== sent && own.length === 0 ? undefined : [controller, own, upstream, hops];
}
