import { routeAt, rulesOf } from "@/lib/route-kinds";
import { routesOnHost } from "@/lib/route-kinds/lookups";
import { whyOversized } from "@/lib/route-kinds/oversized";
import type { Rule } from "@/lib/route-kinds/types";
import { exampleUrl, exampleUrls, variantsAllowedAmong } from "@/lib/routing/examples";
import { literalPrefix } from "@/lib/routing/pcre/sample";
import { parseRequest } from "@/lib/routing/request";
import { ruleKey } from "@/lib/routing/rules";
import { BESIDE_THE_ROUTE, sameAnswer } from "@/lib/routing/same-answer";
import { trace } from "@/lib/routing/trace";
import { spentMatcher } from "@/lib/routing/trace/broken";
import type { RouteChange, Trace } from "@/lib/routing/types";
import { unique } from "@/lib/shared/collections";
import { withSharedParts } from "@/lib/shared/shared-parts";
import { flatMapWithProgress } from "@/lib/snapshot/progress";
import { refOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Diff, Difference, HostRegion } from "./types";

/**
 * Once so many URLs have spent the matcher, one more ends the examples of its host. That host still
 * has its differences, and is unproven.
 */
const MOST_COSTLY_URLS = 20;

/** Whether a URL and two one-line answers tell the whole of it. */
export function fitsRouteChanges({ kind, method, headers, before, after }: Difference): boolean {
  return (
    kind === "route" &&
    method === "GET" &&
    Object.keys(headers).length === 0 &&
    !sameAnswer(before, after, BESIDE_THE_ROUTE)
  );
}

/** The differences between rules that none of these example URLs shows. */
export function differencesNotShown(
  differences: readonly Difference[],
  examples: readonly RouteChange[],
): Difference[] {
  const keyOf = ({ before, after }: RouteChange): string =>
    [before, after].map(({ rule }: Trace) => rule && ruleKey(rule)).join();
  const shown = new Set(examples.map(keyOf));
  return differences.filter(
    (each) => fitsRouteChanges(each) && !each.inherent && !shown.has(keyOf(each)),
  );
}

/** The example URLs whose answer changes, then the differences that no example shows. */
export function routeChangesOf(
  before: Snapshot,
  after: Snapshot,
  { differences, unproven }: Diff,
  scope: readonly HostRegion[],
): RouteChange[] {
  const names = new Set([
    ...differences.flatMap(({ kind, hosts }) => (kind === "route" ? hosts : [])),
    ...unproven.map(({ host }) => host),
  ]);
  const routes = unique(
    [after, before].flatMap((snapshot) =>
      [...names].flatMap((host) => routesOnHost(snapshot, host).items),
    ),
  );
  const prefixes = new Map(scope.map(({ name, within }) => [name, within]));
  // Spares a crowded host the rules whose examples the change cannot reach.
  const isInReach = ({ host, path }: Rule): boolean => {
    // A controller cleans such a path into another.
    if (/\/[/.]/.test(path)) return true;
    const lead = literalPrefix(path).replace(/\/$/, "");
    const overlaps = (prefix: string): boolean =>
      lead.startsWith(prefix) || prefix.startsWith(lead);
    return prefixes.get(host)?.some(overlaps) !== false;
  };
  const urls = new Set<string>();
  const reached = routes.filter((route) => !whyOversized(route) && rulesOf(route).some(isInReach));
  const hasVariants = variantsAllowedAmong(reached);
  for (const route of reached) {
    // One origin for both versions of a rule, so that gaining an address does not double the list.
    const home = routeAt(after, refOf(route)) ? after : before;
    for (const rule of rulesOf(route).filter(isInReach)) {
      const url = exampleUrl(home, rule);
      if (!hasVariants(route)) urls.add(url);
      else {
        for (const variant of exampleUrls(home, rule)) urls.add(variant.url);
        urls.add(url.replace(/^https:/, "http:"));
      }
    }
  }

  let costlyUrls = 0;
  const costlyHosts = new Set<string>();
  const examples = flatMapWithProgress(before, "Tracing URLs", [...urls], (url) => {
    const request = parseRequest(url);
    if (costlyHosts.has(request.host)) return [];
    const [was, is] = [
      trace(before, request, { brief: true }),
      trace(after, request, { brief: true }),
    ];
    if ([was, is].some(spentMatcher) && ++costlyUrls > MOST_COSTLY_URLS)
      costlyHosts.add(request.host);
    if (sameAnswer(was, is, BESIDE_THE_ROUTE)) return [];
    const change = {
      url: request.url,
      before: trace(before, request),
      after: trace(after, request),
    };
    return [withSharedParts(change)];
  });
  const missed = differencesNotShown(differences, examples);
  return [...examples, ...missed.map(({ url, before, after }) => ({ url, before, after }))];
}
