import type { Family, Finding } from "@/lib/checks/types";
import { findingsOnPath } from "@/lib/diagnosis/on-path";
import { familyOf } from "@/lib/diagnosis/rule-scope";
import { withRedirects } from "@/lib/routing/trace/broken";
import type { Trace } from "@/lib/routing/types";
import { uniqueBy } from "@/lib/shared/collections";
import type { Situation } from "./situation";

type Signs = Parameters<Situation["saw"]>;

/** What any fault of a family can look like from outside. */
const SIGNS_OF_FAMILY: Partial<Record<Family, Signs>> = {
  Classes: [404, "refused", "timeout", "certificate"],
  Controllers: [404, 502, 503, "refused", "timeout"],
  "Load balancers": ["refused", "timeout", "name-not-resolved", 521, 522],
  "Routes and rewrites": [404, "assets"],
  Backends: [502, 503, 504, "timeout"],
  TLS: ["certificate", 525, 526],
  Ray: [404, "assets"],
};

/** What a fault can look like, by the words in its check's id, its summary and its marked field. */
const SIGNS_OF_TOPIC: [RegExp, Signs][] = [
  [/body-?size|buffering/i, [413]],
  [/timeout/i, [504, "timeout", "disconnect"]],
  [/buffer-?size/i, [502]],
  [/protocol|secure-backends|grpc-backend|serversscheme/i, [400, 500, 502]],
  [
    /PROXY protocol|TLS port/i,
    [400, 502, "refused", "disconnect", "certificate", "proxy-protocol"],
  ],
  [/passthrough/i, ["certificate", "loop", 400, 502]],
  [/loop|ssl-redirect|\/(backend-protocol|secure-backends)/i, ["loop"]],
  [/auth-url|forwardAuth|ServersTransport|cannot verify|unverifiable/i, [500]],
  [/rewrite/i, [404, "assets"]],
];

function explains(situation: Situation, finding: Finding): boolean {
  const { symptom, trace, saw } = situation;
  const family = familyOf(finding);
  const { check, summary, detail, evidence, severity } = finding;
  const isPredicted = symptom.status !== undefined && trace.status === symptom.status;
  // It marks only the first of the annotations that it lists.
  const ignored = check === "annotation-other-controller" ? detail : "";
  const topic = `${check} ${summary} ${evidence[0]?.field?.join(" ")} ${ignored}`;
  // An expiry that is yet to come breaks nothing.
  if (check === "tls-certificate-expiry" && severity !== "error") return false;
  return (
    saw(...((family && SIGNS_OF_FAMILY[family]) ?? [])) ||
    SIGNS_OF_TOPIC.some(([words, signs]) => words.test(topic) && saw(...signs)) ||
    (isPredicted && severity === "error" && family !== "TLS") ||
    new RegExp(`(answers?|gets?) (with |a )?${symptom.status}\\b`).test(detail)
  );
}

/** The findings on the request's path that can give the symptom, worst first. */
export function findingsBehind(
  situation: Situation,
  first: Trace,
  ignore: readonly string[],
): Finding[] {
  const found = withRedirects(first)
    .flatMap((each) => findingsOnPath(situation.snapshot, each, ignore))
    .map(({ finding }) => finding)
    .filter((finding) => finding.severity !== "info" && explains(situation, finding));
  return uniqueBy(found, ({ id }) => id);
}
