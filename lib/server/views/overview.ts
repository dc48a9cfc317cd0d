import type { NotChecked } from "@/lib/checks/types";
import { listFindings } from "@/lib/diagnosis/select";
import { ROUTE_KINDS, type RouteKindName } from "@/lib/route-kinds";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { findingPage, type FindingPage } from "../api/reads";
import type { ClusterAccess } from "../cluster-access";
import { unique } from "@/lib/shared/collections";
import { compareText } from "@/lib/shared/text";
import { STILL_BEING_READ } from "@/lib/snapshot/coverage";
import { KINDS } from "@/lib/snapshot/kinds";
import { namespaceOf } from "@/lib/snapshot/refs";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import type { BriefFinding } from "./brief-finding";
import { LISTED_KINDS, type ListedKind } from "./facts";

export interface OverviewView extends FindingPage {
  findings: BriefFinding[];
  /** Of each kind that has any. */
  routes: { kind: RouteKindName; total: number }[];
  /** Why there may be more routes. */
  unseen?: string;
  /** The namespace asked for does not exist, and nothing is in it. */
  noSuchNamespace: boolean;
  /** How many of the listed findings, on all pages, have a safe fix. */
  safeFixes: number;
}

export function overviewView(
  view: ClusterAccess,
  query: Parameters<typeof findingPage>[1],
): OverviewView {
  const { snapshot, options } = view;
  const { namespace, q, severity } = query;
  const page = findingPage(view, { ...query, brief: true });
  const { items, unseen } = allRoutes(snapshot, namespace);
  const { findings } = listFindings(snapshot, { namespace, q, severity, ignore: options.ignore });
  return {
    ...page,
    // One line for each check, where there would be one for each object that it waits for.
    ...(view.source.status().partial && { notChecked: stillLoading(page.notChecked) }),
    routes: ROUTE_KINDS.map((kind) => ({
      kind,
      total: items.filter((route) => route.kind === kind).length,
    })).filter(({ total }) => total > 0),
    unseen,
    noSuchNamespace:
      namespace !== undefined &&
      snapshot.get("Namespace", undefined, namespace).state === "absent" &&
      !namespacesView(snapshot).includes(namespace),
    safeFixes: findings.filter(({ fixes }) => fixes.some(({ safe }) => safe)).length,
  };
}

function stillLoading(entries: readonly NotChecked[]): NotChecked[] {
  return unique(entries.map(({ check }) => check)).map((check) => ({
    check,
    reason: STILL_BEING_READ,
    count: 0,
    objects: [],
  }));
}

/** The kinds worth a tab: one from a CRD only if an object of it is in sight. */
export function kindsView(snapshot: Snapshot): ListedKind[] {
  return LISTED_KINDS.filter(
    (kind) => !KINDS[kind].custom || listAll(snapshot, kind).items.length > 0,
  );
}

/** Taken from the objects, because a user with rights in one namespace cannot list namespaces. */
export function namespacesView(snapshot: Snapshot): string[] {
  const kinds = [...LISTED_KINDS, "ArgoCD"] as const;
  return unique(kinds.flatMap((kind) => listAll(snapshot, kind).items.map(namespaceOf)))
    .filter(Boolean)
    .sort(compareText);
}
