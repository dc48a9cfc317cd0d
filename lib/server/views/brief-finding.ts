import type { Finding } from "@/lib/checks/types";
import type { PublicFinding } from "@/lib/diagnosis/types";

/** One cause can have every Ingress of a cluster as related, which no page should download. */
export interface BriefFinding extends PublicFinding {
  /** How many related objects were left out. */
  moreRelated?: number;
}

const MOST_LISTED = 10;

export function withShortLists<F extends Omit<PublicFinding, "fixes">>(
  finding: F,
): F & Pick<BriefFinding, "moreRelated"> {
  return {
    ...finding,
    related: finding.related.slice(0, MOST_LISTED),
    moreRelated: Math.max(0, finding.related.length - MOST_LISTED),
    evidence: finding.evidence.slice(0, MOST_LISTED),
    urls: finding.urls.slice(0, MOST_LISTED),
  };
}

export function briefFinding(finding: Finding | PublicFinding): BriefFinding {
  return {
    ...withShortLists(finding),
    fixes: finding.fixes.map(({ id, title, safe, consequence }) => ({
      id,
      title,
      safe,
      consequence,
    })),
  };
}
