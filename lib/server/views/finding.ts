import { CHECKS } from "@/lib/checks";
import type { CheckInfo } from "@/lib/checks/types";
import { diagnoseRequest } from "@/lib/diagnosis/on-path";
import { listFindings } from "@/lib/diagnosis/select";
import { ownershipOf } from "@/lib/owners/managers";
import type { Ownership } from "@/lib/owners/types";
import { parseRequest } from "@/lib/routing/request";
import type { Trace } from "@/lib/routing/types";
import { pageOf } from "../http/paging";
import { isUserError } from "@/lib/shared/errors";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { briefFinding, type BriefFinding } from "./brief-finding";
import { evidenceView, type EvidenceView } from "./evidence";

export interface FindingView {
  finding: BriefFinding;
  check?: CheckInfo;
  evidence: EvidenceView[];
  /** How its example URLs are answered now. */
  traces: Trace[];
  ownership?: Ownership;
}

const MOST_SHOWN = 8;

export function checkInfo({
  id,
  family,
  severity,
  title,
  description,
  remedy,
}: CheckInfo): CheckInfo {
  return { id, family, severity, title, description, remedy };
}

/** With one page of its related objects. Undefined once the finding is gone. */
export function findingView(
  snapshot: Snapshot,
  query: { id: string; offset?: number; limit?: number },
  ignore: readonly string[] = [],
): FindingView | undefined {
  const { findings } = listFindings(snapshot, { ignore, showSilenced: true, named: [query.id] });
  const finding = findings.find((candidate) => candidate.id === query.id);
  if (!finding) return undefined;
  const check = CHECKS.find((candidate) => candidate.id === finding.check);
  const object = objectAt(snapshot, finding.object);
  const related = pageOf(finding.related, query);
  const moreRelated = finding.related.length - related.length;
  return {
    finding: { ...briefFinding(finding), related, moreRelated },
    check: check && checkInfo(check),
    evidence: finding.evidence.slice(0, MOST_SHOWN).map((item) => evidenceView(snapshot, item)),
    traces: finding.urls.slice(0, MOST_SHOWN).flatMap((url) => traceIfValid(snapshot, url, ignore)),
    ownership: object && ownershipOf(snapshot, object),
  };
}

/** The fault may be the very host or path that the example URL was made from. */
function traceIfValid(snapshot: Snapshot, url: string, ignore: readonly string[]): Trace[] {
  try {
    return [diagnoseRequest(snapshot, parseRequest(url), ignore).trace];
  } catch (error) {
    if (isUserError(error, "bad-request")) return [];
    throw error;
  }
}
