import { keyOf, refOf, isStored, namespaceOf, sameRef } from "@/lib/snapshot/refs";
import { routesOnHost, routesUsing } from "@/lib/route-kinds/lookups";
import {
  adapterOf,
  isRoute,
  rulesOf,
  servicesOf,
  hostKeysOf,
  hostsOf,
  type RouteObject,
} from "@/lib/route-kinds";
import { uniqueBy } from "@/lib/shared/collections";
import type { Finding, Fix } from "@/lib/checks/types";
import { claimsFor, exposureOf } from "@/lib/checks/ingress-facts";
import { updateFor } from "@/lib/snapshot/changes";
import { isEarly, STILL_BEING_READ } from "@/lib/snapshot/coverage";
import type { KubeObject } from "@/lib/snapshot/objects";
import { defineQuery, objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { diffSnapshots, type Diff, type Difference } from "./diff";
import { predict } from "./predict";
import { checkSubject, type SubjectResult } from "./run-checks";

/** Trying every fix of a crowded host against all its neighbours would take quadratic time. */
const MOST_NEIGHBOURS = 50;

/** Each trial checks the whole subject again, so the larger it is, the fewer fixes are tried. */
const MOST_RECHECKED = 2_500;

function trialsFor(subject: KubeObject): number {
  const rules = isRoute(subject) ? rulesOf(subject).length : 1;
  return MOST_RECHECKED / (rules + Object.keys(subject.metadata.annotations ?? {}).length);
}

/**
 * A subject's result, with `safe` kept only on the fixes that rest on nothing assumed and bring no
 * new fault when tried.
 */
export const withSafetyConfirmed = defineQuery(
  "safety",
  keyOf,
  (snapshot: Snapshot, subject: KubeObject): SubjectResult => {
    const result = checkSubject(snapshot, subject);
    let trialsLeft = trialsFor(subject);
    const faults = result.faults.map((seen) => {
      const fixes = seen.finding.fixes.map((fix) => {
        const reason =
          fix.safe &&
          (trialsLeft-- > 0
            ? whyUnsafe(snapshot, seen.finding, fix)
            : "This object has too many fixes to try each, so read the preview before applying.");
        return reason ? { ...fix, safe: false, consequence: reason } : fix;
      });
      return { ...seen, finding: { ...seen.finding, fixes } };
    });
    return { ...result, faults };
  },
);

function whyUnsafe(snapshot: Snapshot, finding: Finding, fix: Fix): string | undefined {
  if (isEarly(snapshot.coverage)) return `${STILL_BEING_READ} This fix is tried once that is done.`;
  const written = fix.changes.map((change) => updateFor(snapshot, change));
  const crowded = written.some(
    ({ object }) =>
      isRoute(object) &&
      hostsOf(object).some((host) => routesOnHost(snapshot, host).items.length > MOST_NEIGHBOURS),
  );
  if (crowded) return "Many Ingresses share this host, so read the preview before applying.";

  const { snapshot: after, updates } = predict(snapshot, written);
  for (const { object } of updates) {
    const premise = object && unprovenPremiseOf(snapshot, after, object);
    if (premise) return `It may be wrong for this controller, so read the preview. ${premise}`;
    const loss = object && accessLostThrough(snapshot, after, object);
    if (loss) return `It lets more callers in. ${loss}`;
  }
  const touched = updates.flatMap(({ object }) =>
    object ? [object, ...neighboursOf(after, object)] : [],
  );
  for (const object of uniqueBy(touched, keyOf)) {
    const exposure = isRoute(object) && (exposureOf(after, object) ?? lapsedGuardOf(after, object));
    if (exposure && mayStartAnswering(snapshot, after, object)) return exposure;
    const wasThere = ({ id }: Finding): boolean =>
      checkSubject(snapshot, object).faults.some((seen) => seen.finding.id === id);
    const added = checkSubject(after, object).faults.find(
      ({ finding: other }) => other.id === finding.id || (!other.awaited && !wasThere(other)),
    );
    if (added) return `It leaves this to look at: ${added.finding.summary}`;
  }
  return undefined;
}

/**
 * What we take for granted about the controllers that interpret a change. Trying the fix proves
 * nothing then, since the trial runs on the same model.
 */
function unprovenPremiseOf(
  before: Snapshot,
  after: Snapshot,
  object: KubeObject,
): string | undefined {
  const old = objectAt(before, refOf(object));
  if (old && interpretedPartOf(old) === interpretedPartOf(object)) return undefined;
  const sides = [[before, old] as const, [after, object] as const];
  return sides.flatMap(([snapshot, side]) =>
    (side ? routesShapedBy(snapshot, side) : [])
      .flatMap((route) => claimsFor(snapshot, route).controllers)
      .flatMap(({ assumptions, unmodelled = [] }) => [...assumptions, ...unmodelled]),
  )[0];
}

/** Backends, selectors and cert-manager's annotations mean the same under every controller. */
function interpretedPartOf(object: KubeObject): string {
  const annotations = Object.entries(object.metadata.annotations ?? {})
    .filter(([key]) => !/^(cert-manager|certmanager\.k8s)\.io\//.test(key))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  if (!isRoute(object)) return JSON.stringify(annotations);
  const matches = rulesOf(object).map(({ host, path, pathType }) => [host, path, pathType]);
  return JSON.stringify([annotations, adapterOf(object).placement(object), matches]);
}

function routesShapedBy(snapshot: Snapshot, object: KubeObject): readonly RouteObject[] {
  if (isRoute(object)) return [object];
  return object.kind === "Service"
    ? routesUsing(snapshot, namespaceOf(object), object.metadata.name).items.slice(
        0,
        MOST_NEIGHBOURS,
      )
    : [];
}

const GUARD = /auth|source.?range|(allow|white|deny).?list/i;

/** A route that asks for a login or an address filter, while some annotation of its does nothing. */
function lapsedGuardOf(snapshot: Snapshot, route: RouteObject): string | undefined {
  if (!Object.keys(route.metadata.annotations ?? {}).some((key) => GUARD.test(key)))
    return undefined;
  const lapse = checkSubject(snapshot, route).faults.find(
    ({ finding: { severity, evidence } }) =>
      severity !== "info" && evidence[0]?.field?.[1] === "annotations",
  );
  return (
    lapse &&
    `The app becomes reachable, and its access restriction may not be in force: ${lapse.finding.summary}`
  );
}

function differencesOn(before: Snapshot, after: Snapshot, route: RouteObject): Diff {
  return diffSnapshots(before, after, { hosts: hostKeysOf(route) });
}

function mayStartAnswering(before: Snapshot, after: Snapshot, route: RouteObject): boolean {
  if (!isStored(route)) return true;
  const { differences, unproven } = differencesOn(before, after, route);
  const reachesIt = ({ before: was, after: is }: Difference): boolean =>
    is.outcome === "proxy" &&
    is.rule !== undefined &&
    sameRef(is.rule.source, refOf(route)) &&
    (was.outcome !== "proxy" || was.service !== is.service);
  return unproven.length > 0 || differences.some(reachesIt);
}

/** Guards follow from what a controller interprets, so other changes need no comparison. */
function accessLostThrough(
  before: Snapshot,
  after: Snapshot,
  object: KubeObject,
): string | undefined {
  const old = objectAt(before, refOf(object));
  if (!isRoute(object) || (old && interpretedPartOf(old) === interpretedPartOf(object)))
    return undefined;
  return differencesOn(before, after, object).differences.find(({ losesAccess }) => losesAccess)
    ?.cause;
}

function neighboursOf(snapshot: Snapshot, object: KubeObject): readonly KubeObject[] {
  if (!isRoute(object)) return routesShapedBy(snapshot, object);
  const services = servicesOf(object).flatMap(({ ref }) => objectAt(snapshot, ref) ?? []);
  return [...services, ...hostsOf(object).flatMap((host) => routesOnHost(snapshot, host).items)];
}
