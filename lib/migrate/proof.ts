import { diffSnapshots, mergeDiffs, type Diff, type Difference } from "@/lib/diagnosis/diff";
import { hostKeysOf } from "@/lib/route-kinds";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { runningControllers } from "@/lib/routing/controllers";
import { restrictionsLost } from "@/lib/routing/guards";
import { reachesService } from "@/lib/routing/same-answer";
import { controllersListening } from "@/lib/routing/trace/hosts";
import type { Controller } from "@/lib/routing/types";
import { append, groupBy, unique, uniqueBy } from "@/lib/shared/collections";
import { withSharedParts } from "@/lib/shared/shared-parts";
import { updateTo } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { isKind } from "@/lib/snapshot/kinds";
import { flatMapWithProgress } from "@/lib/snapshot/progress";
import { refKey, sameRef, type ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { broaderNames } from "./choose-hosts";
import { originOf } from "./output";
import type { Conversion, WrittenSite } from "./site";
import { servesRoute } from "./target";
import type { Manifest } from "./types";

/** The hosts whose DNS will point at one address. Without a Gateway, that is Traefik's. */
export interface Destination {
  gateway?: ObjectRef;
  sites: WrittenSite[];
}

export interface Proof {
  diff: Diff;
  /** Those that are not inherent. */
  differences: Map<WrittenSite, Difference[]>;
  unproven: Map<WrittenSite, string[]>;
  /** What would change for the routes that the target serves already. */
  takeovers: Difference[];
}

function controllersAt(
  { target }: Conversion,
  snapshot: Snapshot,
  { gateway }: Destination,
): Controller[] {
  return target.traefik
    ? runningControllers(snapshot).items.filter(({ id }) => id === target.traefik?.id)
    : controllersListening(snapshot).filter(
        (each) => gateway && each.gateway && sameRef(each.gateway, gateway),
      );
}

/** Whether a request that had to pass a guard now reaches a backend without it. */
export function opensAccess({ losesAccess, before, after }: Difference): boolean {
  if (!reachesService(after) || after.service === undefined) return false;
  return losesAccess || restrictionsLost(before.guards, after.guards).length > 0;
}

/** The new routes go in beside live ones, and must not take their requests unnoticed. */
function takeoversAt(
  conversion: Conversion,
  after: Snapshot,
  destination: Destination,
): Difference[] {
  const { snapshot, target } = conversion;
  const before = controllersAt(conversion, snapshot, destination);
  if (before.length === 0) return [];
  const names = new Set(destination.sites.map(({ host }) => host));
  const hosts = allRoutes(snapshot)
    .items.filter((route) => !originOf(route) && servesRoute(snapshot, target, route))
    .flatMap(hostKeysOf)
    .filter((host) => [host, ...broaderNames(host)].some((name) => names.has(name)));
  if (hosts.length === 0) return [];
  const controllers = { before, after: controllersAt(conversion, after, destination) };
  return diffSnapshots(snapshot, after, { hosts, controllers }).differences.filter(
    ({ before: { rule } }) => {
      const route = rule && objectAt(snapshot, rule.source);
      return route && !originOf(route);
    },
  );
}

/** The cluster once the manifests are applied, with the old Ingresses still there. */
export function predicted(
  { snapshot, target }: Conversion,
  objects: readonly Manifest[],
): Snapshot {
  const read = objects
    .filter(({ kind }) => isKind(kind))
    .map((each) => withSharedParts(ingestTrusted(each)));
  return snapshot.overlay([...target.standIns, ...read].map(updateTo));
}

/** Each comparison says an inherent difference once, and the proof should too. */
function withoutRepeats({ differences, unproven }: Diff): Diff {
  const groups = groupBy(differences, (each) => (each.inherent ? each.cause : each));
  const merged = [...groups.values()].map((alike) => ({
    ...(alike[0] as Difference),
    hosts: unique(alike.flatMap(({ hosts }) => hosts)),
    objects: uniqueBy(
      alike.flatMap(({ objects }) => objects),
      refKey,
    ),
  }));
  return mergeDiffs([{ differences: merged, unproven }]);
}

/** Compares what ingress-nginx answers with what each host's new address will. */
export function prove(
  conversion: Conversion,
  objects: readonly Manifest[],
  destinations: readonly Destination[],
): Proof {
  const after = predicted(conversion, objects);
  const differences = new Map<WrittenSite, Difference[]>();
  const unproven = new Map<WrittenSite, string[]>();
  const diffs = flatMapWithProgress(after, "Proving hosts", destinations, (destination) =>
    [...groupBy(destination.sites, ({ controller }) => controller.id).values()].map((sites) => {
      const byHost = new Map(sites.map((site) => [site.host, site]));
      const diff = diffSnapshots(conversion.snapshot, after, {
        hosts: [...byHost.keys()],
        controllers: {
          before: [(sites[0] as WrittenSite).controller],
          after: controllersAt(conversion, after, destination),
        },
      });
      // A wildcard brings in the names under it that a listener or another route tells apart.
      const isOwn = (host: string): boolean => byHost.has(host);
      const own = diff.differences.flatMap((each) => {
        const hosts = each.hosts.filter(isOwn);
        return hosts.length > 0 || opensAccess(each)
          ? { ...each, hosts: hosts[0] === undefined ? each.hosts : hosts }
          : [];
      });
      const ownUnproven = diff.unproven.filter(({ host }) => isOwn(host));
      for (const each of own.filter(({ inherent }) => !inherent))
        for (const host of each.hosts.filter(isOwn))
          append(differences, byHost.get(host) as WrittenSite, each);
      for (const { host, reason } of ownUnproven)
        append(unproven, byHost.get(host) as WrittenSite, reason);
      return { differences: own, unproven: ownUnproven };
    }),
  );
  const takeovers = destinations.flatMap((each) => takeoversAt(conversion, after, each));
  const diff = withoutRepeats(mergeDiffs([...diffs, { differences: takeovers, unproven: [] }]));
  return { diff, differences, unproven, takeovers };
}
