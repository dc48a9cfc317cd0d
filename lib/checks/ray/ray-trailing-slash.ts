import { editRoute } from "@/lib/owners/edits";
import { controllerOwnerOf } from "@/lib/owners/generated";
import { ingressStyleOf } from "@/lib/owners/kuberay";
import { originOf } from "@/lib/routing/examples";
import { parseRequest } from "@/lib/routing/request";
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { sameRule } from "@/lib/routing/rules";
import { describeAnswer, trace } from "@/lib/routing/trace";
import type { Trace } from "@/lib/routing/types";
import { nameOf, qualifiedName } from "@/lib/snapshot/refs";
import { present } from "@/lib/snapshot/snapshot";
import { dashboardWarning } from "../dashboard-warning";
import { defineCheck, fault } from "../define";
import { nginxKey, nginxIngressOf, setAnnotation, setRuleField } from "../ingress-facts";
import { dashboardRulesOf, isGeneratedByRay, reachesDashboard } from "./ray-facts";

const NEEDS_SLASH = /^((?:\/[\w.~-]+)+)\/\(\.\*\)\$?$/;

export const rayTrailingSlash = defineCheck({
  id: "ray-trailing-slash",
  family: "Ray",
  severity: "warning",
  title: "Ray dashboard needs its trailing slash",
  description:
    "`/NAME/(.*)` serves `/NAME/` but not `/NAME`. It is advice on an Ingress that KubeRay generated, whose path cannot be changed before 1.7. It is not reported when another rule redirects or serves `/NAME`.",
  remedy: "Use the path `/NAME(/|$)(.*)` with `rewrite-target: /$2`.",
  subjects: ["Ingress"],
  reads: ["routing", "owners"],
  when: reachesDashboard,
  *run({ snapshot, object: ingress }) {
    const nginxIngress = nginxIngressOf(snapshot, ingress);
    if (nginxIngress?.loaded.values.get("rewrite-target") !== "/$1") return;
    for (const rule of dashboardRulesOf(snapshot, ingress)) {
      const bare = NEEDS_SLASH.exec(rule.path)?.[1];
      if (!bare || !rule.backend) continue;
      const url = `${originOf(snapshot, rule)}${bare}`;
      const [without, withSlash] = [url, `${url}/`].map((candidate) =>
        trace(snapshot, parseRequest(candidate), {
          controller: nginxIngress.controller,
          brief: true,
        }),
      ) as [Trace, Trace];
      if (
        !sameRule(withSlash.rule, rule) ||
        ["redirect", "unknown"].includes(without.outcome) ||
        without.service === qualifiedName(rule.backend)
      )
        continue;

      const generated = isGeneratedByRay(ingress);
      const owner = present(controllerOwnerOf(snapshot, ingress));
      const isPathFixed =
        generated && !(owner?.kind === "RayCluster" && ingressStyleOf(snapshot, owner) === "1.7");
      // The target covers every path of the Ingress, so they must all gain the extra group.
      const all = pathRulesOf(ingress);
      const edits = [
        ...all.flatMap((each) => [
          setRuleField(each, "path", each.path.replace(NEEDS_SLASH, "$1(/|$$)(.*)")),
          setRuleField(each, "pathType", "ImplementationSpecific"),
        ]),
        setAnnotation(nginxKey(nginxIngress, "rewrite-target"), "/$2"),
      ];
      const plan =
        !isPathFixed && all.every(({ path }) => NEEDS_SLASH.test(path))
          ? editRoute(snapshot, ingress, edits)
          : undefined;
      const consequence = `The page at ${bare} loads, but its relative links still need the slash, so keep sharing ${bare}/. ${dashboardWarning(snapshot, ingress)}`;
      yield fault({
        key: bare,
        severity: generated ? "info" : "warning",
        at: [...rule.field, "path"],
        summary: `The Ray dashboard of Ingress ${nameOf(ingress)} opens at ${bare}/ but not at ${bare}.`,
        detail: `The path ${rule.path} requires the trailing slash, so ${bare} gets ${describeAnswer(without)}.${isPathFixed ? " KubeRay generates this path, so share the URL with its slash." : ""}`,
        urls: [url, `${url}/`],
        fixes: [
          { slug: "optional-slash", title: `Use ${bare}(/|$)(.*) with /$2`, plan, consequence },
        ],
      });
    }
  },
});
