import { uniqueBy } from "@/lib/shared/collections";
import { isRoute } from "@/lib/route-kinds";
import { describe } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { defineCheck, fault, type Fault } from "../define";
import { ingressUrls } from "../ingress-facts";
import { isNew } from "./gateway-facts";
import {
  predatesChange,
  reportsOf,
  STATUS_KINDS,
  type StatusCondition,
  type StatusHolder,
  type StatusReport,
} from "./status-reports";

/** The specification's conditions, the most telling first, with the status that is healthy. */
const HEALTHY = {
  Conflicted: "False",
  Accepted: "True",
  ResolvedRefs: "True",
  Programmed: "True",
  PartiallyInvalid: "False",
};

const MOST_QUOTED = 500;

function quote({ type, status, reason, message }: StatusCondition): string {
  const why = [reason, message?.slice(0, MOST_QUOTED)].filter(Boolean).join(": ");
  return `${type}=${status}${why && ` (${why})`}`;
}

function faultsOf(snapshot: Snapshot, object: StatusHolder, report: StatusReport): Fault[] {
  const { generation = 0 } = object.metadata;
  const isStale = ({ observedGeneration: seen }: StatusCondition): boolean =>
    seen !== undefined && seen < generation;
  const known = Object.keys(HEALTHY).flatMap((type) =>
    report.conditions.filter((each) => each.type === type),
  );
  const failed = known.filter(
    ({ type, status }) => status !== HEALTHY[type as keyof typeof HEALTHY],
  );
  const subject = `${describe(object)}${report.scope && ` ${report.scope}`}`;
  const common = { at: report.at, urls: isRoute(object) ? ingressUrls(snapshot, [object]) : [] };

  const current = failed.filter((each) => !isStale(each));
  // A route's conditions have separate causes. A listener's follow from one another.
  const faults = (isRoute(object) ? current : current.slice(0, 1)).map((condition) => {
    const isStarting =
      (condition.status === "Unknown" || condition.type === "Programmed") &&
      isNew(snapshot, object);
    const isBroken =
      condition.status !== "Unknown" &&
      !report.isPartial &&
      !/^(ResolvedRefs|PartiallyInvalid)$/.test(condition.type ?? "");
    return fault({
      ...common,
      key: isRoute(object) ? condition.type : report.key,
      severity: isStarting ? "info" : isBroken ? "error" : "warning",
      summary: `The status of ${subject} says ${condition.type}=${condition.status}${condition.reason ? `, ${condition.reason}` : ""}.`,
      detail:
        `It reads ${(isRoute(object) ? [condition] : current).map(quote).join(", and ")}. We found no cause in the objects that we read, so look at the controller's log. ${report.caveat ?? ""}`.trim(),
      transient: isStarting,
      explains: report.explains,
      symptomOf: report.causesOf(condition),
    });
  });
  const stale = [...failed, ...known].find(isStale);
  if (!stale || faults.length > 0) return faults;
  return [
    fault({
      ...common,
      at: ["metadata", "generation"],
      key: "stale",
      severity: "warning",
      summary: `The status of ${describe(object)} is stale: it describes generation ${stale.observedGeneration}, and the object is at ${generation}.`,
      detail: `It last read ${quote(stale)}. If this lasts, the controller has not taken up the latest change, which may then not be in force.`,
      transient: true,
      symptomOf: report.causesOf(stale),
    }),
  ];
}

export const gatewayStatusFailed = defineCheck({
  id: "gateway-status-failed",
  family: "Gateway API",
  severity: "error",
  title: "Controller reports a failure, or its status is stale",
  description:
    "Quotes a failed `Accepted`, `Programmed`, `ResolvedRefs`, `Conflicted` or `PartiallyInvalid` condition that no other check explains, or one that describes an older generation. It is a warning where some traffic may still flow, and advice while a new object is being set up. In a preview, a status that the change could alter is only advice.",
  remedy: "Follow the condition's message, and read the controller's log.",
  subjects: STATUS_KINDS,
  reads: ["routing"],
  when: ({ object }) => object.status !== undefined,
  *run({ snapshot, object }) {
    const all = reportsOf(snapshot, object).flatMap((report) => faultsOf(snapshot, object, report));
    const isOutdated = all.length > 0 && predatesChange(snapshot, object);
    for (const each of uniqueBy(all, ({ key = "" }) => key))
      yield isOutdated
        ? {
            ...each,
            severity: "info",
            transient: true,
            detail: `${each.detail} The status predates this change.`,
          }
        : each;
  },
});
