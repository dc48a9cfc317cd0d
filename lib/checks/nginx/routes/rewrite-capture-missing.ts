import { perString } from "@/lib/shared/collections";
import { editRoute } from "@/lib/owners/edits";
import { isOn } from "@/lib/routing/models/nginx/load";
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import type { Rule } from "@/lib/route-kinds/types";
import type { Edit } from "@/lib/snapshot/changes";
import { annotationPath, nameOf } from "@/lib/snapshot/refs";
import { CAUSE } from "../../causes";
import { defineCheck, fault } from "../../define";
import {
  exposureOf,
  nginxKey,
  nginxIngressOf,
  setAnnotation,
  urlsOf,
  type NginxIngress,
} from "../../ingress-facts";
import { hasRewriteTarget } from "../../preconditions";
import { capturingEdits, groupsIn, keepSubpathEdits } from "./capture-edits";

const highestCapture = perString(
  (target) => [9, 8, 7, 6, 5, 4, 3, 2, 1].find((digit) => target.includes(`$${digit}`)) ?? 0,
);

function remedyFor(
  nginxIngress: NginxIngress,
  all: Rule[],
  lacking: Rule[],
  target: string,
  index: number,
): { title: string; edits: Edit[] } | undefined {
  if (all.every(({ path }) => path === "/" || path === "") && /^\/\$\d$/.test(target)) {
    return {
      title: "Remove the rewrite, which the root path does not need",
      edits: [setAnnotation(nginxKey(nginxIngress, "rewrite-target"), undefined)],
    };
  }
  const paths = lacking.map((rule) => capturingEdits(rule, index));
  if (paths.every((edits) => edits !== undefined))
    return { title: "Capture the rest of the path", edits: paths.flat() };
  const retargeted = /^[^$]*\$\d$/.test(target)
    ? keepSubpathEdits(nginxIngress, all, target.slice(0, -2))
    : undefined;
  return (
    retargeted && { title: `Set rewrite-target to ${retargeted.target}`, edits: retargeted.edits }
  );
}

export const rewriteCaptureMissing = defineCheck({
  id: "rewrite-capture-missing",
  family: "Routes and rewrites",
  severity: "error",
  title: "Rewrite names a capture that the path lacks",
  description:
    "`rewrite-target` uses `$N`, and a path of the Ingress has fewer groups, so that part is always empty. An `Exact` path has no rest to lose and is not checked.",
  remedy: "Add the group to the path, or use a group that it has.",
  subjects: ["Ingress"],
  reads: ["controllers", "Service"],
  checksPlanned: true,
  when: hasRewriteTarget,
  *run({ snapshot, object: ingress }) {
    const nginxIngress = nginxIngressOf(snapshot, ingress);
    const target = nginxIngress?.loaded.values.get("rewrite-target");
    if (!nginxIngress || !target || isOn(nginxIngress.loaded, "canary")) return;
    const index = highestCapture(target);
    const all = pathRulesOf(ingress);
    const lacking = all.filter(
      (rule) =>
        (groupsIn(rule) ?? index) < index &&
        (rule.pathType !== "Exact" || all.length === 1 || rule.path.includes("(")),
    );
    const [first] = lacking;
    if (!first) return;

    const remedy = remedyFor(nginxIngress, all, lacking, target, index);
    const consequence =
      exposureOf(snapshot, ingress) ??
      "Paths below it then reach the backend, where now they all arrive as one.";
    yield fault({
      at: annotationPath(nginxKey(nginxIngress, "rewrite-target")),
      summary: `The rewrite-target ${target} of Ingress ${nameOf(ingress)} uses $${index}, which the path ${first.path || "/"} does not capture.`,
      detail: `$${index} is always empty, so the rest of the path is lost: scripts, styles and API calls all get the same page. Add a capture group, as in /app(/|$)(.*) with /$2.`,
      evidence: ingress.notes?.predicted
        ? []
        : lacking.map(({ source, field }) => ({ object: source, field: [...field, "path"] })),
      urls: urlsOf(snapshot, lacking),
      fixes: remedy && [
        {
          slug: "fix-capture",
          title: remedy.title,
          plan: editRoute(snapshot, ingress, remedy.edits),
          consequence,
        },
      ],
      blocking: true,
      explains: [CAUSE.rewrite(ingress)],
    });
  },
});
