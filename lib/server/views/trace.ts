import type { Finding } from "@/lib/checks/types";
import { curlCommand, parseHeaders, parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import type { Trace } from "@/lib/routing/types";
import { unique } from "@/lib/shared/collections";
import { sameRef } from "@/lib/snapshot/refs";
import { addressesOf } from "@/lib/snapshot/services";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { briefFinding, type BriefFinding } from "./brief-finding";
import { findingLookup, isShared, type FindingsOf } from "./health";

export interface TraceView {
  trace: Trace;
  findings: BriefFinding[];
  curl: string;
}

const MOST_FINDINGS = 10;

export function traceView(
  snapshot: Snapshot,
  url: string,
  headerLines: string[],
  ignore: readonly string[] = [],
): TraceView {
  const request = parseRequest(url, parseHeaders(headerLines));
  const answer = trace(snapshot, request, { explain: true, follow: true });
  const source = answer.rule && objectAt(snapshot, answer.rule.source);
  const findingsOf = findingLookup(snapshot, ignore);
  const findings = unique(
    [answer, ...(answer.redirects ?? [])].flatMap((hop) => findingsAlong(hop, findingsOf)),
  );
  return {
    trace: answer,
    findings: findings.slice(0, MOST_FINDINGS).map((finding) => briefFinding(finding)),
    curl: curlCommand(request, source?.kind === "Ingress" ? addressesOf(source)[0] : undefined),
  };
}

function findingsAlong({ steps, rule, losers, outcome }: Trace, findingsOf: FindingsOf): Finding[] {
  const broken = steps.find(({ state }) => state === "broken");
  // With no rule to answer, the cause is in one that should have. Losers come nearest first.
  const suspects =
    outcome === "not-found" ? losers.slice(0, 3).map((loser) => loser.rule.source) : [];
  const passed = steps.flatMap(({ object }) =>
    // A shared controller is related to many findings that have nothing to do with this URL.
    object
      ? findingsOf(object).filter(
          (finding) => finding.severity !== "info" && sameRef(finding.object, object),
        )
      : [],
  );
  const direct = [
    broken?.hop === "controller" ? undefined : broken?.object,
    rule?.source,
    ...suspects,
  ];
  // What the controller's faults do to this URL, its own hops say.
  const own = direct.flatMap((object) =>
    object ? findingsOf(object).filter((finding) => !isShared(finding, object)) : [],
  );
  const shared =
    rule && (broken?.hop === "address" || broken?.hop === "controller")
      ? findingsOf(rule.source)
      : [];
  return [...shared, ...own, ...passed];
}
