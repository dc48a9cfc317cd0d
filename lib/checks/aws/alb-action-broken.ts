import { editRoute } from "@/lib/owners/edits";
import { backendStateOf } from "@/lib/routing/backends";
import { albKey } from "@/lib/routing/models/aws/annotations";
import { allRulesOf, memberOf } from "@/lib/routing/models/aws/member";
import { ruleLabel } from "@/lib/routing/rules";
import { only } from "@/lib/shared/collections";
import { closest } from "@/lib/shared/text";
import { describeRef, nameOf } from "@/lib/snapshot/refs";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked } from "../define";
import { urlsOf } from "../ingress-facts";
import { isOnAlb } from "./alb-facts";

const ACTIONS = albKey("actions.");

export const albActionBroken = defineCheck({
  id: "alb-action-broken",
  family: "Backends",
  severity: "error",
  title: "ALB action leads nowhere",
  description:
    "A backend with the port `use-annotation` names an `actions.*` annotation that the Ingress does not have, or the action forwards to a Service that is missing or has no ready endpoint. A target with weight 0 is fine.",
  remedy: "Give the backend the action's name, or correct the action's Service.",
  subjects: ["Ingress"],
  reads: ["routing"],
  when: isOnAlb,
  *run(subject) {
    if (!isOnAlb(subject)) return;
    const { snapshot, object: ingress } = subject;
    for (const { rule, action, unseen } of allRulesOf(memberOf(snapshot, ingress))) {
      const field = rule.backends[0]?.field;
      if (rule.backend || unseen || !field) continue;
      const where = `${ruleLabel(rule)} of Ingress ${nameOf(ingress)}`;
      if (action.type === "missing") {
        const written = Object.keys(ingress.metadata.annotations ?? {})
          .filter((key) => key.startsWith(ACTIONS))
          .map((key) => key.slice(ACTIONS.length));
        const meant = only(closest(action.annotation.slice("actions.".length), written));
        yield fault({
          key: action.annotation,
          at: field,
          summary: `${where} uses the annotation ${action.annotation}, which is not there.`,
          detail: 'The load balancer answers 503, "Backend action does not exist".',
          urls: urlsOf(snapshot, [rule]),
          fixes: meant
            ? [
                {
                  slug: "use-action",
                  title: `Use the action ${meant}`,
                  plan: editRoute(snapshot, ingress, [{ path: [...field, "name"], value: meant }]),
                  consequence: "The rule starts to do what that action says.",
                },
              ]
            : [],
          symptomOf: [
            CAUSE.annotation(ingress, albKey(action.annotation)),
            CAUSE.finding("alb-ingress-blocked", ingress),
          ],
        });
      }
      for (const { backend, weight } of action.type === "forward" ? action.targets : []) {
        if (!backend || weight === 0) continue;
        const { state, text, ref, at } = backendStateOf(snapshot, backend);
        if (state === "unseen") yield notChecked(describeRef(ref), text);
        if (state !== "down") continue;
        yield fault({
          key: backend.name,
          at: field,
          summary: `The action of ${where} forwards to a Service that cannot answer.`,
          detail: `${text} Its share of the requests gets 503.`,
          related: [ref],
          urls: urlsOf(snapshot, [rule]),
          symptomOf:
            at === "service"
              ? [CAUSE.finding("alb-ingress-blocked", ingress)]
              : [CAUSE.endpoints(backend)],
        });
      }
    }
  },
});
