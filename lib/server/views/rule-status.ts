import type { Finding } from "@/lib/checks/types";
import { diagnoseRequest, findingsOnPath, isBeforeRule } from "@/lib/diagnosis/on-path";
import type { Rule } from "@/lib/route-kinds/types";
import { sentWith } from "@/lib/routing/example-matches";
import { exampleRequest } from "@/lib/routing/examples";
import type { WrittenRequest } from "@/lib/routing/request";
import { isBroken } from "@/lib/routing/trace/broken";
import type { Outcome } from "@/lib/routing/types";
import type { Snapshot } from "@/lib/snapshot/snapshot";

/** What Routes, the map and an object's page all say of one rule. */
export interface RuleStatus {
  /** The request that the rule was written for. Its trace gives `outcome` and `isBroken`. */
  example: WrittenRequest;
  outcome: Outcome;
  isBroken: boolean;
  /** What breaks that request, or else the rule's own worst error or warning. */
  fault?: Pick<Finding, "id" | "severity" | "summary">;
}

export function statusOf(snapshot: Snapshot, rule: Rule, ignore: readonly string[]): RuleStatus {
  const request = exampleRequest(snapshot, rule);
  const { trace, findings } = diagnoseRequest(snapshot, request, ignore);
  const own = ownFaultOf(snapshot, rule, ignore);
  const met = isBroken(trace) ? findings.filter(({ severity }) => severity !== "info") : [];
  const fault = [own, ...met].find((each) => each?.severity === "error") ?? own ?? met[0];
  return {
    example: { url: request.url, ...sentWith(rule) },
    outcome: trace.outcome,
    isBroken: isBroken(trace),
    fault: fault && { id: fault.id, severity: fault.severity, summary: fault.summary },
  };
}

/** Needs no trace, so it can order every rule of a cluster. */
export function ownFaultOf(
  snapshot: Snapshot,
  rule: Rule,
  ignore: readonly string[],
): Finding | undefined {
  return findingsOnPath(snapshot, rule, ignore).find(
    (each) => each.finding.severity !== "info" && !isBeforeRule(each),
  )?.finding;
}
