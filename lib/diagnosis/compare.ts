import { refKey } from "@/lib/snapshot/refs";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { hostKeysOf, routeAt } from "@/lib/route-kinds";
import { uniqueBy } from "@/lib/shared/collections";
import type { RouteChange, Trace } from "@/lib/routing/types";
import type { Finding } from "@/lib/checks/types";
import { WORKLOAD_KINDS, type Kind } from "@/lib/snapshot/kinds";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { diagnose, worstFirst } from "./diagnose";
import { diffWithScope, NOT_COMPARED, routeChangesOf, type Diff } from "./diff";
import { diagnoseTrace } from "./on-path";
import { checkChange } from "./run-checks";
import type { Comparison } from "./types";

export interface CompareOptions {
  /** Compares only the findings. */
  skipRoutes?: boolean;
  /** Leaves `routeChanges` empty, and unproven what would take more than a moment. */
  quick?: boolean;
}

/** If `after` is an overlay, `before` must be its base or another overlay of that. */
export function compareSnapshots(
  before: Snapshot,
  after: Snapshot,
  { skipRoutes, quick }: CompareOptions = {},
): Comparison {
  // The earlier snapshot goes first throughout, so that an overlay finds its values to reuse.
  const [was, is] = [diagnose(before), diagnose(after)];
  const added = is.findings.filter(({ id }) => !was.faultIds.has(id));
  return {
    ...(skipRoutes ? { routeChanges: [], ...NOT_COMPARED } : compareRoutes(before, after, quick)),
    resolves: was.findings.filter(({ id }) => !is.faultIds.has(id)).map(({ id }) => id),
    introduces: [...faultsOfChange(before, after, added), ...added]
      .filter(({ awaited, silenced, unlisted }) => !awaited && !silenced && !unlisted)
      .sort(worstFirst),
  };
}

/** A change of these kinds can hand any Ingress to another controller. */
const DECIDES_CLAIMS: Kind[] = ["IngressClass", "Namespace", "ConfigMap", ...WORKLOAD_KINDS];

function faultsOfChange(before: Snapshot, after: Snapshot, added: readonly Finding[]): Finding[] {
  const refs = after.overlaid;
  const routes =
    refs && !refs.some(({ kind }) => DECIDES_CLAIMS.includes(kind))
      ? uniqueBy(refs, refKey).flatMap((ref) => routeAt(after, ref) ?? [])
      : allRoutes(after).items;
  // These errors already report a lost guard, unless the guard was set on another object.
  const told = new Set(
    added.flatMap(({ check, severity, object }) =>
      severity === "error" &&
      /^(annotation-other-controller|access-restriction-ignored)$/.test(check)
        ? refKey(object)
        : [],
    ),
  );
  return routes
    .flatMap((route) => checkChange(before, after, route))
    .filter(({ object, evidence }) => evidence.length > 1 || !told.has(refKey(object)));
}

function compareRoutes(
  before: Snapshot,
  after: Snapshot,
  quick: boolean | undefined,
): Diff & Pick<Comparison, "routeChanges"> {
  // A report records what is read, so where the change is not known only the routes are listed.
  const reach = after.overlaid
    ? { changed: [...(before.overlaid ?? []), ...after.overlaid] }
    : { hosts: [before, after].flatMap((side) => allRoutes(side).items.flatMap(hostKeysOf)) };
  const { diff, scope } = diffWithScope(before, after, { ...reach, quick });
  if (quick) return { routeChanges: [], ...diff };
  return {
    routeChanges: withBrokenHops(before, after, routeChangesOf(before, after, diff, scope)),
    ...diff,
    differences: withBrokenHops(before, after, diff.differences),
  };
}

/** A request that the rules route must not read as working where a finding breaks it. */
function withBrokenHops<C extends RouteChange>(
  before: Snapshot,
  after: Snapshot,
  changes: C[],
): C[] {
  const transient = diagnose(after).findings.flatMap(({ id, awaited }) => (awaited ? id : []));
  const marked = (snapshot: Snapshot, answer: Trace, ignore?: string[]): Trace =>
    answer.outcome === "proxy"
      ? { ...answer, steps: diagnoseTrace(snapshot, answer, ignore).trace.steps }
      : answer;
  return changes.map((change) => ({
    ...change,
    before: marked(before, change.before),
    after: marked(after, change.after, transient),
  }));
}
