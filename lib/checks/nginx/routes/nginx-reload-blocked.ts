import { fatalCanaryRule } from "@/lib/routing/models/nginx/canary";
import { annotationPath, nameOf } from "@/lib/snapshot/refs";
import { CAUSE } from "../../causes";
import { defineCheck, fault, notChecked } from "../../define";
import { nginxKey, nginxIngressOf, urlsOf } from "../../ingress-facts";
import { mayBeContested } from "../../preconditions";
import { breakagesOf, RELOAD_IMPACT } from "./breakages";

export const nginxReloadBlocked = defineCheck({
  id: "nginx-reload-blocked",
  family: "Routes and rewrites",
  severity: "error",
  title: "Ingress stops nginx from reloading",
  description:
    "Two paths become the same location (such as Prefix `/a` and `/a/`), a `rewrite-target` uses a variable that nginx does not define, `from-to-www-redirect` is set on a wildcard host, or a canary has a rule without paths.",
  remedy: "Remove one of the two paths, the variable, the redirect or the rule.",
  subjects: ["Ingress"],
  reads: ["controllers"],
  when: mayBeContested,
  *run({ snapshot, object: ingress }) {
    const nginxIngress = nginxIngressOf(snapshot, ingress);
    const fatal = nginxIngress && fatalCanaryRule(nginxIngress.loaded);
    if (fatal)
      yield fault({
        key: "canary",
        at: fatal,
        summary: `Ingress ${nameOf(ingress)} crashes ingress-nginx.`,
        detail:
          "It is a canary with a rule that has no http section. The controller panics on it at every start, so all of its hosts go down.",
        blocking: true,
        explains: [CAUSE.reachability(ingress)],
      });
    for (const { cause, rule, other, reason } of breakagesOf(snapshot, nginxIngress, ingress)) {
      if (!nginxIngress || cause === "pattern" || cause === "annotation") continue;
      const { certain, customisation } = nginxIngress.controller.settings;
      if (cause === "variable" && (!certain || customisation)) {
        yield notChecked(
          `Whether nginx can load Ingress ${nameOf(ingress)}`,
          `${reason}, unless a snippet or template of the controller does.`,
        );
        continue;
      }
      yield fault({
        key: cause === "duplicate" ? `${rule.host} ${rule.path}` : cause,
        at:
          cause === "duplicate"
            ? [...rule.field, "path"]
            : annotationPath(
                nginxKey(nginxIngress, cause === "www" ? "from-to-www-redirect" : "rewrite-target"),
              ),
        summary: `Ingress ${nameOf(ingress)} stops ingress-nginx from reloading.`,
        detail: `The cause: ${reason}. ${RELOAD_IMPACT}`,
        evidence: other && [{ object: other.source, field: [...other.field, "path"] }],
        urls: urlsOf(snapshot, [rule]),
        blocking: cause !== "duplicate",
        explains: [CAUSE.reachability(ingress)],
      });
    }
  },
});
