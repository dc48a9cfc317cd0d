import { unique } from "@/lib/shared/collections";
import { ROUTE_KINDS } from "@/lib/route-kinds";
import { compareText, listOf } from "@/lib/shared/text";
import type { Report } from "./format";

/** What a report is about, to follow "Report:". It claims no more than its sender could see. */
export function subjectOf({ scope: { finding, url, namespace }, gaps }: Report): string {
  if (finding) return "one finding";
  if (url !== undefined) return url;
  if (namespace) return `namespace ${namespace}`;
  const routeGaps = ROUTE_KINDS.flatMap((kind) => gaps[kind] ?? []);
  if (routeGaps.length === 0) return "the whole cluster";
  const seen = unique(routeGaps.flatMap(({ except = [] }) => except)).sort(compareText);
  const isConfined = gaps.Ingress !== undefined && seen.length > 0;
  if (!isConfined) return "the part of the cluster that its sender could see";
  return `${seen.length > 1 ? "namespaces" : "namespace"} ${listOf(seen)}`;
}
