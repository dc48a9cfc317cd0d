import type { Finding } from "@/lib/checks/types";
import type { PublicFinding } from "@/lib/diagnosis/types";

/** One cause can have every Ingress of a cluster as related, which no page should download. */
export interface BriefFinding extends PublicFinding {
  /** How many related objects were left out. */
  moreRelated?: number;
}

export function briefFinding(finding: Finding | PublicFinding, mostRelated = 0): BriefFinding {
  return {
    ...finding,
    related: finding.related.slice(0, mostRelated),
    moreRelated: Math.max(0, finding.related.length - mostRelated),
    fixes: finding.fixes.map(({ id, title, safe, consequence }) => ({
      id,
      title,
      safe,
      consequence,
    })),
  };
}
