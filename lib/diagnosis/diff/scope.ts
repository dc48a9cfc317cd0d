import { dequal } from "dequal";
import { hostKeysOf, routeAt } from "@/lib/route-kinds";
import { runningControllers } from "@/lib/routing/controllers";
import { pathsInReach } from "@/lib/routing/models/nginx";
import { unique, uniqueBy } from "@/lib/shared/collections";
import { ALL_KINDS } from "@/lib/snapshot/kinds";
import { flatMapWithProgress } from "@/lib/snapshot/progress";
import { refKey, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import { defineQuery, listAll, objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { ComparisonBudget } from "./budget";
import { allHosts, hostRegionsOf, type HostRegions } from "./hosts";
import { nearbyHosts } from "./nearby-hosts";
import { requestIn, requestRegionsOf } from "./requests";
import { askToCompare, surveyOf } from "./survey";
import type { DiffOptions, HostRegion, Sides } from "./types";

const MOST_QUICK_HOSTS = 20;
const TOO_WIDE = "The change may reach more hosts than a quick comparison covers.";

function everyRef(snapshots: readonly Snapshot[]): ObjectRef[] {
  return snapshots.flatMap((snapshot) =>
    ALL_KINDS.flatMap((kind) => listAll(snapshot, kind).items.map(refOf)),
  );
}

/**
 * Reads whatever decides a host's answers. The value is only a token: an overlay that hands back
 * the same one has changed none of it.
 */
const answersToken = defineQuery(
  "host-answers",
  ({ name, host }: HostRegion) => `${name} ${host}`,
  (snapshot: Snapshot, hosts: HostRegion): object => {
    const side = { snapshot };
    const budget = new ComparisonBudget(snapshot);
    for (const region of requestRegionsOf(hosts, [surveyOf(side, hosts)], () => {}, budget))
      askToCompare(side, requestIn(region));
    return {};
  },
);

/** The hosts to compare: those asked for, or else all whose answers the change can alter. */
export function scopeOf(sides: Sides, options: DiffOptions): HostRegions {
  const [{ snapshot: before }, { snapshot: after }] = sides;
  if (options.hosts) return hostRegionsOf(sides, unique(options.hosts));
  if (sides.some(({ controllers }) => controllers) || !dequal(before.coverage, after.coverage))
    return hostRegionsOf(sides, allHosts(sides));

  const changed = uniqueBy(options.changed ?? everyRef([before, after]), refKey).filter(
    (ref) => !dequal(objectAt(before, ref), objectAt(after, ref)),
  );
  const changedRoutes = changed.flatMap((ref) =>
    [before, after].flatMap((side) => routeAt(side, ref) ?? []),
  );
  const nearby = nearbyHosts(before, after, changed);
  if (options.quick && (!nearby || nearby.hosts.length > MOST_QUICK_HOSTS)) {
    const own = nearby?.hosts ?? unique(changedRoutes.flatMap(hostKeysOf));
    const { regions, unproven } = hostRegionsOf(sides, own.slice(0, MOST_QUICK_HOSTS));
    return { regions, unproven: [...unproven, { host: "", reason: TOO_WIDE }] };
  }
  if (nearby) {
    const { regions, unproven } = hostRegionsOf(sides, nearby.hosts);
    const reachOn = pathsInReach(nearby.sides);
    return {
      regions: regions.map((region) => ({
        ...region,
        within: reachOn(region.name),
      })),
      unproven,
    };
  }

  const all = hostRegionsOf(sides, allHosts(sides));
  const overlay = options.changed
    ? after
    : before.overlay(changed.map((ref) => ({ ref, object: objectAt(after, ref) })));
  // Every answer reads the controllers, so no token is kept if they are not.
  if (runningControllers(before) !== runningControllers(overlay)) return all;
  // These need no token, which would cost as much as comparing them.
  const own = new Set(changedRoutes.flatMap(hostKeysOf));
  const isTouched = (region: HostRegion): boolean =>
    own.has(region.name) || answersToken(before, region) !== answersToken(overlay, region);
  const regions = flatMapWithProgress(
    before,
    "Finding the hosts in reach",
    all.regions,
    (region) => (isTouched(region) ? [region] : []),
  );
  return { ...all, regions };
}
