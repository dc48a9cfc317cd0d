import { withPasteRead } from "@/lib/routing/paste";
import { requestsOf, type WrittenRequest } from "@/lib/routing/request";
import type { Request, Trace } from "@/lib/routing/types";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { diagnoseRequest, type TraceDiagnosis } from "./on-path";

export interface PasteDiagnosis extends TraceDiagnosis {
  /** The one that was traced. */
  request: Request;
}

/** How plainly the cluster expects this request. Whether its backend works does not count. */
function expectedness({ outcome, rule, steps }: Trace): number {
  const isTurnedAway = steps.some(
    ({ hop, state }) => state === "broken" && (hop === "address" || hop === "listener"),
  );
  const isNamed = outcome === "redirect" || (rule?.host && !rule.isDefault);
  return (isNamed ? 3 : rule ? 2 : outcome === "unknown" ? 1 : 0) - (isTurnedAway ? 0.5 : 0);
}

/**
 * Diagnoses what a user gave, whose `url` may be any paste. With no scheme both are traced, and
 * HTTP is shown unless the routes are more plainly meant for HTTPS.
 */
export function diagnosePaste(
  snapshot: Snapshot,
  written: WrittenRequest,
  ignore: readonly string[] = [],
): PasteDiagnosis {
  const diagnose = (request: Request): PasteDiagnosis => ({
    request,
    ...diagnoseRequest(snapshot, request, ignore, written.via),
  });
  const [given, overHttps] = requestsOf(withPasteRead(written));
  const first = diagnose(given);
  if (!overHttps) return first;
  const second = diagnose(overHttps);
  const [shown, other] =
    expectedness(second.trace) > expectedness(first.trace) ? [second, first] : [first, second];
  const otherScheme = { ...other.trace, url: `${other.request.scheme}://${given.url}` };
  return { ...shown, trace: { ...shown.trace, scheme: shown.request.scheme, otherScheme } };
}
