import { parseRequest } from "@/lib/routing/request";
import { ruleKey } from "@/lib/routing/rules";
import { BESIDE_THE_ROUTE, sameAnswer } from "@/lib/routing/same-answer";
import { trace } from "@/lib/routing/trace";
import { spentMatcher } from "@/lib/routing/trace/broken";
import type { RouteChange } from "@/lib/routing/types";
import { withSharedParts } from "@/lib/shared/shared-parts";
import { flatMapWithProgress } from "@/lib/snapshot/progress";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { examplesOfChange } from "./examples";
import type { Diff, Difference, HostRegion } from "./types";

/** Once so many URLs have spent the matcher, each further one is the last example of its host. */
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

const rulesIn = ({ before, after }: RouteChange): string =>
  [before, after].map(({ rule }) => rule && ruleKey(rule)).join();

const answersIn = (change: RouteChange): string =>
  [
    rulesIn(change),
    [change.before, change.after].map(({ outcome, service }) => [outcome, service]),
  ].join();

/**
 * The differences between rules that none of these example URLs shows. On a host that got only some
 * of its examples, one of the same rules is not enough: it must have the same answers.
 */
export function differencesNotShown(
  differences: readonly Difference[],
  examples: readonly RouteChange[],
  rationedHosts: ReadonlySet<string> = new Set(),
): Difference[] {
  const shown = new Set([...examples.map(rulesIn), ...examples.map(answersIn)]);
  const isShown = (each: Difference): boolean =>
    shown.has(each.hosts.some((host) => rationedHosts.has(host)) ? answersIn(each) : rulesIn(each));
  return differences.filter((each) => fitsRouteChanges(each) && !each.inherent && !isShown(each));
}

/** The example URLs whose answer changes, then the differences that no example shows. */
export function routeChangesOf(
  before: Snapshot,
  after: Snapshot,
  diff: Diff,
  scope: readonly HostRegion[],
): RouteChange[] {
  const { urls, rationedHosts } = examplesOfChange(before, after, diff, scope);
  let costlyUrls = 0;
  const costlyHosts = new Set<string>();
  const examples = flatMapWithProgress(before, "Tracing URLs", urls, (url) => {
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
  const missed = differencesNotShown(
    diff.differences,
    examples,
    new Set([...rationedHosts, ...costlyHosts]),
  );
  return [...examples, ...missed.map(({ url, before, after }) => ({ url, before, after }))];
}
