import type { Finding } from "@/lib/checks/types";
import {
  diagnoseRequest,
  findingsOnPath,
  isBeforeRule,
  type TraceDiagnosis,
} from "@/lib/diagnosis/on-path";
import { findingsAbout } from "@/lib/diagnosis/select";
import type { Rule } from "@/lib/route-kinds/types";
import { requestMatching, sentWith } from "@/lib/routing/example-matches";
import { exampleRequest } from "@/lib/routing/examples";
import type { WrittenRequest } from "@/lib/routing/request";
import { isBroken } from "@/lib/routing/trace/broken";
import type { Outcome, Request, Route } from "@/lib/routing/types";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { worstFirst } from "./worst-first";

/** What Routes, the map and an object's page all say of one rule. */
export interface RuleStatus {
  /** The request that the rule was written for. Its trace gives `outcome` and `isBroken`. */
  example: WrittenRequest;
  outcome: Outcome;
  isBroken: boolean;
  /** It is broken over this scheme, and works over the other. */
  onlyOver?: Request["scheme"];
  /** What breaks that request, or else the rule's own worst error or warning. */
  fault?: Pick<Finding, "id" | "severity" | "summary">;
}

export function statusOf(snapshot: Snapshot, rule: Rule, ignore: readonly string[]): RuleStatus {
  const usual = exampleRequest(snapshot, rule);
  const first = diagnoseRequest(snapshot, usual, ignore);
  const other = isBroken(first.trace) ? undefined : brokenOtherwise(snapshot, rule, usual, ignore);
  const { trace, findings } = other ?? first;
  const own = ownFaultOf(snapshot, rule, ignore);
  const met = isBroken(trace) ? findings.filter(({ severity }) => severity !== "info") : [];
  const fault = [own, ...met].find((each) => each?.severity === "error") ?? own ?? met[0];
  return {
    example: { url: trace.url, ...sentWith(rule) },
    outcome: trace.outcome,
    isBroken: isBroken(trace),
    onlyOver: other?.scheme,
    fault: fault && { id: fault.id, severity: fault.severity, summary: fault.summary },
  };
}

/** A rule's example goes to a listener that works, which must not hide an error on the other. */
function brokenOtherwise(
  snapshot: Snapshot,
  rule: Rule,
  usual: Request,
  ignore: readonly string[],
): (TraceDiagnosis & Pick<Request, "scheme">) | undefined {
  const scheme = usual.scheme === "http" ? "https" : "http";
  const errors = findingsAbout(snapshot, rule.source).filter(
    ({ severity, urls }) =>
      severity === "error" && urls.some((url) => url.startsWith(`${scheme}:`)),
  );
  if (errors.length === 0) return undefined;
  const url = usual.url.replace(/^https?:\/\/([^:/]*)(:\d+)?/, `${scheme}://$1`);
  const diagnosis = diagnoseRequest(snapshot, requestMatching(rule, url), ignore);
  const isCause = (error: Finding): boolean => diagnosis.findings.includes(error);
  return isBroken(diagnosis.trace) && errors.some(isCause) ? { ...diagnosis, scheme } : undefined;
}

/** Needs no trace, so it can order every rule of a cluster. */
export function faultyFirst(
  snapshot: Snapshot,
  routes: readonly Route[],
  ignore: readonly string[],
): Route[] {
  return worstFirst(routes, ({ rule }) => ownFaultOf(snapshot, rule, ignore)?.severity);
}

function ownFaultOf(
  snapshot: Snapshot,
  rule: Rule,
  ignore: readonly string[],
): Finding | undefined {
  return findingsOnPath(snapshot, rule, ignore).find(
    (each) => each.finding.severity !== "info" && !isBeforeRule(each),
  )?.finding;
}
