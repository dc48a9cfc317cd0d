import type { DiagnosedTrace } from "@/lib/diagnosis/on-path";
import { diagnosePaste } from "@/lib/diagnosis/pasted-request";
import { adapterOf, routeAt } from "@/lib/route-kinds";
import { curlCommand, type WrittenRequest } from "@/lib/routing/request";
import { leadingTrace } from "@/lib/routing/trace/broken";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { causesOf } from "@/lib/symptoms/causes";
import { parseSymptom } from "@/lib/symptoms/parse";
import type { Cause } from "@/lib/symptoms/types";
import { briefFinding, type BriefFinding } from "./brief-finding";

export interface TraceView {
  trace: DiagnosedTrace;
  findings: BriefFinding[];
  curl: string;
  /** With a symptom. */
  causes?: Cause[];
}

const MOST_FINDINGS = 10;

export function traceView(
  snapshot: Snapshot,
  written: WrittenRequest,
  ignore: readonly string[] = [],
  saw?: string,
): TraceView {
  const { request, trace: answer, findings } = diagnosePaste(snapshot, written, ignore);
  const { brokenBy } = leadingTrace(answer);
  const source = answer.rule && routeAt(snapshot, answer.rule.source);
  // A route that attaches to a listener has no address of its own.
  const isChosen = written.via || answer.steps.some(({ hop }) => hop === "listener");
  const address = isChosen ? answer.address : source && adapterOf(source).addresses(source)[0];
  return {
    trace: answer,
    findings: findings
      .filter(({ id }, index) => index < MOST_FINDINGS || id === brokenBy)
      .map((finding) => briefFinding(finding)),
    curl: curlCommand(request, address),
    causes: saw
      ? causesOf(snapshot, request, answer, parseSymptom(saw, [request.url]), ignore)
      : undefined,
  };
}
