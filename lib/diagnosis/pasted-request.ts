import { withPasteRead } from "@/lib/routing/paste";
import { requestsOf, type WrittenRequest } from "@/lib/routing/request";
import { fullUrlOf } from "@/lib/routing/trace/describe";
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
 * Takes the diagnoses of what `requestsOf` gives. Of two, it shows HTTP's, unless the routes are
 * more plainly meant for HTTPS.
 */
export function withSchemeChosen<D extends PasteDiagnosis>(diagnoses: readonly D[]): D {
  const [given, overHttps] = diagnoses as [D, D?];
  if (!overHttps) return given;
  const isHttps = expectedness(overHttps.trace) > expectedness(given.trace);
  const [shown, other] = isHttps ? [overHttps, given] : [given, overHttps];
  const otherScheme = { ...other.trace, url: fullUrlOf(other.trace) };
  return { ...shown, trace: { ...shown.trace, scheme: shown.request.scheme, otherScheme } };
}

/** Diagnoses what a user gave, whose `url` may be any paste. */
export function diagnosePaste(
  snapshot: Snapshot,
  written: WrittenRequest,
  ignore: readonly string[] = [],
): PasteDiagnosis {
  return withSchemeChosen(
    requestsOf(withPasteRead(written)).map((request) => ({
      request,
      ...diagnoseRequest(snapshot, request, ignore, written.via),
    })),
  );
}
