import { rulesOf, type RouteObject } from "@/lib/route-kinds";
import type { Rule } from "@/lib/route-kinds/types";
import { exampleUrl, exampleUrls, variantsAllowedAmong } from "@/lib/routing/examples";
import { parseRequest, requestOf, type WrittenRequest } from "@/lib/routing/request";
import { sameRule } from "@/lib/routing/rules";
import { trace } from "@/lib/routing/trace";
import { spentMatcher } from "@/lib/routing/trace/broken";
import type { Request } from "@/lib/routing/types";
import { unique } from "@/lib/shared/collections";
import { isUserError } from "@/lib/shared/errors";
import { withProgress } from "@/lib/snapshot/progress";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { compareTraces, TOO_COSTLY, type ComparedHop } from "./compare-traces";

/** The request that a report is about, as its sender typed it and as its reader gets it. */
export interface TracedRequest {
  typed: WrittenRequest;
  shared: WrittenRequest;
}

/** Where one URL must do, a rule that does not win it gets the others too, or it would go untried. */
export function examplesOf(snapshot: Snapshot, routes: readonly RouteObject[]): string[] {
  const hasVariants = variantsAllowedAmong(routes);
  const costlyHosts = new Set<string>();
  const wins = (rule: Rule, url: string): boolean => {
    if (costlyHosts.has(rule.host)) return false;
    const answer = unlessRefused(() => trace(snapshot, parseRequest(url), { brief: true }));
    if (answer && spentMatcher(answer)) costlyHosts.add(rule.host);
    return sameRule(rule, answer?.rule);
  };
  return routes.flatMap((route) =>
    rulesOf(route).flatMap((rule) => {
      const url = exampleUrl(snapshot, rule);
      return !hasVariants(route) && wins(rule, url)
        ? url
        : exampleUrls(snapshot, rule).map((each) => each.url);
    }),
  );
}

export function traceUrls(
  recorder: Snapshot,
  cluster: Snapshot,
  urls: readonly string[],
  traced: TracedRequest | undefined,
): ComparedHop[] {
  const compared: ComparedHop[] = [];
  // Each URL there may spend the matcher's whole budget, so the reader gets the rest as unknown.
  const costlyHosts = new Set<string>();
  const pairs: TracedRequest[] = [
    ...(traced ? [traced] : []),
    ...unique(urls).map((url) => ({ typed: { url }, shared: { url } })),
  ];
  for (const { typed, shared } of withProgress(recorder, "Tracing URLs", pairs))
    for (const scheme of ["http", "https"]) {
      const over = (request: WrittenRequest): Request =>
        requestOf({ ...request, url: request.url.replace(/^(\w+:\/\/)?/, `${scheme}://`) });
      unlessRefused(() => {
        const request = over(shared);
        if (costlyHosts.has(request.host) && shared !== traced?.shared) return;
        const hops = compareTraces(recorder, cluster, request, over(typed), shared.via);
        for (const { host, unknown } of hops) if (unknown === TOO_COSTLY) costlyHosts.add(host);
        compared.push(...hops);
      });
    }
  return compared;
}

/** The fault may be the very host or path that an example URL was made from. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!isUserError(error)) throw error;
    return undefined;
  }
}
