import { hostKeysOf, routeAt, rulesOf } from "@/lib/route-kinds";
import { routesOnHost } from "@/lib/route-kinds/lookups";
import { whyOversized } from "@/lib/route-kinds/oversized";
import type { Rule } from "@/lib/route-kinds/types";
import { exampleUrl, exampleUrls, variantsAllowedAmong } from "@/lib/routing/examples";
import { literalPrefix } from "@/lib/routing/pcre/sample";
import { unique, uniqueBy } from "@/lib/shared/collections";
import { keyOf, refOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Diff, HostRegion } from "./types";

/** The example URLs of the hosts that may route differently, and the hosts that get only one a rule. */
export function examplesOfChange(
  before: Snapshot,
  after: Snapshot,
  { differences, unproven }: Diff,
  scope: readonly HostRegion[],
): { urls: string[]; rationedHosts: string[] } {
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
  const hasVariants = variantsAllowedAmong(uniqueBy(reached, keyOf));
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

  const rationedHosts = reached.filter((route) => !hasVariants(route)).flatMap(hostKeysOf);
  return { urls: [...urls], rationedHosts };
}
