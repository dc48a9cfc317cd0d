import { nameOf, namespaceOf } from "@/lib/snapshot/refs";
import { classFixes } from "../classes/class-choices";
import { defineCheck, fault, notChecked } from "../define";
import { CAUSE } from "../causes";
import { claimsFor, ingressUrls } from "../ingress-facts";
import { hasUnusualClass } from "../preconditions";

export const controllerNotWatching = defineCheck({
  id: "controller-not-watching",
  family: "Controllers",
  severity: "error",
  title: "Controller does not watch the namespace",
  description:
    "The controller of the Ingress's class is limited to other namespaces, and no other controller takes the Ingress.",
  remedy: "Widen the controller's namespace flags, label the namespace, or use another class.",
  subjects: ["Ingress"],
  reads: ["controllers", "Service"],
  needs: ["workloads", "Namespace"],
  checksPlanned: true,
  when: hasUnusualClass,
  *run({ snapshot, object: ingress }) {
    const { controllers, refusals, unseen } = claimsFor(snapshot, ingress);
    const refusal = refusals.find(({ cause }) => cause === "namespace");
    if (controllers.length > 0 || !refusal) return;
    if (unseen)
      return yield notChecked(
        `Whether another controller watches namespace ${namespaceOf(ingress)}`,
        unseen,
      );
    yield fault({
      at: ["metadata", "namespace"],
      summary: `The controller of Ingress ${nameOf(ingress)} does not watch namespace ${namespaceOf(ingress)}.`,
      detail: `None of its rules is served. ${refusal.controller.name} has the right class, but ${refusal.reason}.`,
      related: refusal.controller.workload && [refusal.controller.workload],
      urls: ingressUrls(snapshot, [ingress]),
      fixes: classFixes(snapshot, [ingress]),
      explains: [CAUSE.class(ingress)],
    });
  },
});
