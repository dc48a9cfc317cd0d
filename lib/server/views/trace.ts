import type { Finding } from "@/lib/checks/types";
import { barePathOf } from "@/lib/routing/examples";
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
  return {
    trace: answer,
    findings: findingsOn(snapshot, answer, ignore).map((finding) => briefFinding(finding)),
    curl: curlCommand(request, source?.kind === "Ingress" ? addressesOf(source)[0] : undefined),
  };
}

export function findingsOn(
  snapshot: Snapshot,
  answer: Trace,
  ignore: readonly string[] = [],
): Finding[] {
  const findingsOf = findingLookup(snapshot, ignore);
  const hops = [answer, ...(answer.redirects ?? [])];
  return unique(hops.flatMap((hop) => findingsAlong(hop, findingsOf))).slice(0, MOST_FINDINGS);
}

function findingsAlong(
  { url, steps, rule, losers, outcome }: Trace,
  findingsOf: FindingsOf,
): Finding[] {
  const broken = steps.find(({ state }) => state === "broken");
  // With no rule to answer, the cause is in one that should have. Losers come nearest first.
  const suspects = (outcome === "not-found" ? losers : [])
    // A hostless rule is there for every URL, so only its path ties it to this one.
    .filter((loser) => loser.rule.host !== "" || url.includes(barePathOf(loser.rule)))
    .slice(0, 3)
    .map((loser) => loser.rule.source);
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
