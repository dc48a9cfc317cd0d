import { groupBy } from "@/lib/shared/collections";
import { withProgress } from "@/lib/snapshot/progress";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { ComparisonBudget } from "./budget";
import { HostComparison, Trials } from "./compare-host";
import { Groups } from "./groups";
import { hostsLosingSecrets } from "./lost-secrets";
import { scopeOf } from "./scope";
import type { Diff, Difference, DiffOptions, HostRegion, Sides } from "./types";

export type { Diff, Difference, DiffOptions, HostRegion, UnprovenHost } from "./types";

export { balancerGuardsOf } from "./front-guards";
export { mergeDiffs } from "./groups";
export { differencesNotShown, fitsRouteChanges, routeChangesOf } from "./route-changes";

export const NOT_COMPARED: Diff = { verdict: "unproven", differences: [], unproven: [] };

/**
 * Compares how two snapshots answer every request. docs/diff.md says what `same` guarantees.
 * `before` should track its reads, or a change that may reach any host has them all compared.
 */
export function diffSnapshots(before: Snapshot, after: Snapshot, options: DiffOptions = {}): Diff {
  return diffWithScope(before, after, options).diff;
}

/** Also gives the hosts that were compared. */
export function diffWithScope(
  before: Snapshot,
  after: Snapshot,
  options: DiffOptions,
): { diff: Diff; scope: HostRegion[] } {
  const sides: Sides = [
    { snapshot: before, controllers: options.controllers?.before },
    { snapshot: after, controllers: options.controllers?.after },
  ];
  const groups = new Groups(sides);
  const { regions, unproven } = scopeOf(sides, options);
  const trials = new Trials();
  const budget = new ComparisonBudget(before, options.quick);
  for (const hosts of withProgress(before, "Comparing hosts", regions))
    new HostComparison(sides, hosts, groups).everyRequest(trials, budget);
  for (const { host, reason } of [...unproven, ...hostsLosingSecrets(before, after, options)])
    groups.markUnproven(host, reason);

  for (const [host, real] of groupBy(options.requests ?? [], ({ request }) => request.host)) {
    const comparison = new HostComparison(sides, { name: host, host }, groups);
    for (const { request, hits } of real) comparison.realRequest(request, hits);
  }
  return { diff: groups.result(), scope: regions };
}

/** Whether a working URL stops working, or access is lost. */
export function isHarmful({ breaks, losesAccess }: Difference): boolean {
  return breaks || losesAccess;
}
