import { editRoute } from "@/lib/owners/edits";
import { isTraefik } from "@/lib/routing/models/traefik";
import { barePathOf } from "@/lib/routing/examples";
import { looksLikeRegex } from "@/lib/routing/pcre/sample";
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { annotationPath, nameOf } from "@/lib/snapshot/refs";
import { CAUSE } from "../causes";
import { dashboardWarning } from "../dashboard-warning";
import { defineCheck, fault } from "../define";
import { claimsFor, nginxKey, nginxIngressOf, urlsOf } from "../ingress-facts";
import { keepSubpathEdits } from "../nginx/routes/capture-edits";
import { dashboardRulesOf, reachesDashboard } from "./ray-facts";

/** Paths that the dashboard serves itself, so a rule for one needs no rewrite. */
const OWN_PATHS =
  /^$|^\/(api|static|logs?|log_proxy|nodes|logical|events|worker|task|favicon\.ico|usage_stats_enabled|timezone)(\/|$)/;

export const rayRewriteMissing = defineCheck({
  id: "ray-rewrite-missing",
  family: "Ray",
  severity: "error",
  title: "Ray dashboard path has no rewrite",
  description:
    "A rule sends a prefix such as `/NAME/(.*)` to a Ray dashboard and nothing removes the prefix. A dashboard at the root of its host needs no rewrite.",
  remedy:
    "Add `rewrite-target` to the RayCluster, and to the live Ingress before KubeRay 1.7. For Traefik, use a stripPrefix Middleware.",
  subjects: ["Ingress"],
  reads: ["controllers", "owners", "Service"],
  needs: ["workloads", "RayCluster"],
  checksPlanned: true,
  when: reachesDashboard,
  *run({ snapshot, object: ingress }) {
    const rules = dashboardRulesOf(snapshot, ingress).filter(
      (rule) => !OWN_PATHS.test(barePathOf(rule)),
    );
    const [rule] = rules;
    if (!rule) return;
    const nginxIngress = nginxIngressOf(snapshot, ingress);
    const written = Object.keys(ingress.metadata.annotations ?? {});
    const rewrites = written.some(
      (key) =>
        /\/(rewrite-target|(configuration|server)-snippet|router\.middlewares|(permanent|temporal)-redirect)$/.test(
          key,
        ) &&
        (!nginxIngress || key.startsWith(nginxKey(nginxIngress, ""))),
    );
    // Traefik takes a regex path literally, which has a check of its own.
    if (
      rewrites ||
      !(
        nginxIngress ||
        (claimsFor(snapshot, ingress).controllers.some(isTraefik) && !looksLikeRegex(rule.path))
      )
    )
      return;

    const bare = barePathOf(rule);
    const edits =
      nginxIngress && rules.length === pathRulesOf(ingress).length
        ? keepSubpathEdits(nginxIngress, rules, "")
        : undefined;
    yield fault({
      at: nginxIngress
        ? annotationPath(nginxKey(nginxIngress, "rewrite-target"))
        : [...rule.field, "path"],
      summary: `The Ray dashboard path ${rule.path} of Ingress ${nameOf(ingress)} has no rewrite${nginxIngress ? "-target" : ""}.`,
      detail: `${bare}/ answers 404. The dashboard serves from /, so the prefix must be removed${looksLikeRegex(rule.path) ? ", and without a rewrite the regex is matched literally unless another Ingress puts the host in regex mode" : ""}.`,
      evidence: ingress.notes?.predicted
        ? []
        : [{ object: rule.source, field: [...rule.field, "path"] }],
      urls: urlsOf(snapshot, rules),
      fixes: edits
        ? [
            {
              slug: "add-rewrite",
              title: `Add rewrite-target: ${edits.target}`,
              plan: editRoute(snapshot, ingress, edits.edits),
              consequence: dashboardWarning(snapshot, ingress),
            },
          ]
        : [],
      explains: [CAUSE.rewrite(ingress)],
      symptomOf: [CAUSE.rewrite(ingress)],
    });
  },
});
