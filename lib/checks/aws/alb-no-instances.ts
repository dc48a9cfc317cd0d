import { allRulesOf, memberOf, targetTypeOf } from "@/lib/routing/models/aws/member";
import { groupBy } from "@/lib/shared/collections";
import type { ObjectOf } from "@/lib/snapshot/objects";
import { describe, isStored, nameOf, refOf } from "@/lib/snapshot/refs";
import { listAll, present } from "@/lib/snapshot/snapshot";
import { defineCheck, fault, notChecked } from "../define";
import { urlsOf } from "../ingress-facts";
import { isOnAlb } from "./alb-facts";
import { ipTargetsFix } from "./ip-targets";

function canBeTarget({ metadata: { labels = {} } }: ObjectOf<"Node">): boolean {
  return (
    labels["eks.amazonaws.com/compute-type"] !== "fargate" &&
    labels["node.kubernetes.io/exclude-from-external-load-balancers"] === undefined &&
    labels["node-role.kubernetes.io/master"] === undefined
  );
}

export const albNoInstances = defineCheck({
  id: "alb-no-instances",
  family: "Backends",
  severity: "error",
  title: "No Node can be an instance target",
  description:
    "An AWS load balancer has instance targets, and every Node is on Fargate or excluded from load balancers. Its target group stays empty. One other Node is enough, since its node port also reaches pods on Fargate.",
  remedy: "Set `alb.ingress.kubernetes.io/target-type: ip`.",
  subjects: ["Ingress"],
  reads: ["routing"],
  needs: ["Service", "IngressClass"],
  when: isOnAlb,
  *run(subject) {
    if (!isOnAlb(subject)) return;
    const { snapshot, object: ingress } = subject;
    const member = memberOf(snapshot, ingress);
    const uses = allRulesOf(member).flatMap(({ rule, action }) =>
      (action.type === "forward" ? action.targets : []).flatMap(({ backend, weight }) => {
        const service =
          backend &&
          weight > 0 &&
          present(snapshot.get("Service", backend.namespace, backend.name));
        // Without a node port, the load balancer is not built at all.
        if (!service || !/^(NodePort|LoadBalancer)$/.test(service.spec?.type ?? "")) return [];
        const type = targetTypeOf(snapshot, member, service);
        return type === "ip" ? [] : { rule, service, isCertain: type === "instance" };
      }),
    );
    if (uses.length === 0) return;
    const certain = uses.filter(({ isCertain }) => isCertain);

    const { items: nodes, unseen } = listAll(snapshot, "Node");
    if (nodes.some(canBeTarget)) return;
    if (unseen && isStored(ingress) && certain.length > 0)
      yield notChecked("Whether a Node can be an instance target", unseen);
    if (unseen || nodes.length === 0) return;
    if (certain.length < uses.length)
      yield notChecked(
        "The target type",
        "no Node can be an instance target, and the controller's flags or its class's parameters are not in sight.",
      );

    for (const [name, group] of groupBy(certain, ({ service }) => nameOf(service))) {
      const [first] = group;
      if (!first) continue;
      const { rule, service } = first;
      yield fault({
        key: name,
        at: rule.field,
        summary: `${describe(ingress)} has instance targets for ${describe(service)}, and no Node can be one.`,
        detail:
          "The controller registers no Node that is on Fargate or excluded from load balancers, and the cluster has no other. The target group is empty, so the load balancer answers 503.",
        related: [refOf(service)],
        urls: urlsOf(
          snapshot,
          group.map((each) => each.rule),
        ),
        fixes: ipTargetsFix(snapshot, member, service, "The controller makes a new target group."),
      });
    }
  },
});
