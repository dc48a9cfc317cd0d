import type { Region } from "@/lib/routing/regions/partition";
import { withQuery } from "@/lib/routing/request";
import { sameRule } from "@/lib/routing/rules";
import type { Trace } from "@/lib/routing/types";
import type { AnswerPair } from "./changes";
import { rewriteTextsOf, type RequestRegion } from "./requests";

/**
 * What a trial of further paths found for a pair of rewrites in a region. The other listener, and
 * other hosts with the same paths, then need only the region's witness.
 */
export class RewriteTrials<T> {
  private readonly byRegion = new WeakMap<Region, Map<string, T | undefined>>();

  /** `run` returns undefined where its result may hold for this host alone. */
  once(region: RequestRegion, pair: AnswerPair, run: () => T | undefined): T | undefined {
    const key = keyOf(region, pair);
    if (key === undefined) return run();
    const results = this.byRegion.get(region.paths) ?? new Map<string, T | undefined>();
    this.byRegion.set(region.paths, results.set(key, results.get(key) ?? run()));
    return results.get(key);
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
