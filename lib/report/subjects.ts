import { diagnose } from "@/lib/diagnosis/diagnose";
import { diagnoseRequest } from "@/lib/diagnosis/on-path";
import { listFindings } from "@/lib/diagnosis/select";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { routeAt, type RouteObject } from "@/lib/route-kinds";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { requestOf, type WrittenRequest } from "@/lib/routing/request";
import { withRedirects } from "@/lib/routing/trace/broken";
import { uniqueBy } from "@/lib/shared/collections";
import { UserError } from "@/lib/shared/errors";
import { refKey, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Scope } from "./format";

export interface Subjects {
  findings: PublicFinding[];
  objects: ObjectRef[];
}

/** What a report is about. A finding or a URL comes before a namespace; with none, it is everything. */
export function subjectsOf(snapshot: Snapshot, scope: Scope, ignore?: readonly string[]): Subjects {
  const parts = [
    ...(scope.finding ? [ofFinding(snapshot, scope.finding)] : []),
    ...(scope.url ? [ofRequest(snapshot, { ...scope, url: scope.url }, ignore)] : []),
  ];
  if (parts.length === 0) parts.push(ofNamespace(snapshot, scope.namespace, ignore));

  const findings = uniqueBy(
    parts.flatMap((part) => part.findings),
    ({ id }) => id,
  );
  // One cause can have symptoms all over the cluster, and only those in scope are wanted.
  const isInScope = ({ namespace }: ObjectRef): boolean =>
    Boolean(scope.finding) || (!scope.url && (!scope.namespace || namespace === scope.namespace));
  const involved = findings.flatMap(({ object, evidence, related }) => [
    object,
    ...evidence.map((item) => item.object),
    ...related.filter(isInScope),
  ]);
  return {
    findings,
    objects: uniqueBy([...parts.flatMap((part) => part.objects), ...involved], refKey),
  };
}

/** The routes among the subjects. For a namespace or a cluster, no check has to run. */
export function routesIn(
  snapshot: Snapshot,
  scope: Scope,
  ignore?: readonly string[],
): readonly RouteObject[] {
  return scope.finding || scope.url
    ? subjectsOf(snapshot, scope, ignore).objects.flatMap((ref) => routeAt(snapshot, ref) ?? [])
    : allRoutes(snapshot, scope.namespace).items;
}

function ofFinding(snapshot: Snapshot, id: string): Subjects {
  const finding = diagnose(snapshot).findings.find((candidate) => candidate.id === id);
  if (finding) return { findings: [finding], objects: [] };
  throw new UserError(
    "not-found",
    `There is no finding "${id}". It may have gone: list the findings again.`,
  );
}

function ofRequest(
  snapshot: Snapshot,
  written: WrittenRequest,
  ignore: readonly string[] = [],
): Subjects {
  const { trace: answer, findings } = diagnoseRequest(
    snapshot,
    requestOf(written),
    ignore,
    written.via,
  );
  const hops = withRedirects(answer);
  const rules = hops.flatMap(({ rule, losers }) =>
    rule ? [rule] : losers.slice(0, 3).map((loser) => loser.rule),
  );
  return { findings, objects: rules.map(({ source }) => source) };
}

function ofNamespace(
  snapshot: Snapshot,
  namespace: string | undefined,
  ignore?: readonly string[],
): Subjects {
  return {
    findings: listFindings(snapshot, { namespace, ignore }).findings,
    objects: allRoutes(snapshot, namespace).items.map(refOf),
  };
}
