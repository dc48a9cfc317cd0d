import { closest, listOf } from "@/lib/shared/text";
import { editRoute } from "@/lib/owners/edits";
import { classOf, ISTIO_GATEWAY_CONTROLLER } from "@/lib/routing/gateway-api";
import { describe, isStored, refOf } from "@/lib/snapshot/refs";
import { listAll } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked } from "../define";
import { exposureOf, ingressUrls } from "../ingress-facts";
import { runs, whyUnserved } from "./class-service";
import { routesOfGateways } from "./gateway-facts";
import { MOST_FIXES } from "./refusals";

const CLASS_FIELD = ["spec", "gatewayClassName"];

export const gatewayClassMissing = defineCheck({
  id: "gateway-class-missing",
  family: "Gateway API",
  severity: "error",
  title: "GatewayClass does not exist",
  description:
    "A Gateway names a class that does not exist, so no controller takes it. A RayService's Gateway is fixed at the RayService. Istio makes its own classes when it starts, so manifests that install it need not hold them.",
  remedy: "Set `gatewayClassName` to an existing class, or create the class.",
  subjects: ["Gateway"],
  reads: ["routing", "owners"],
  *run({ snapshot, object: gateway }) {
    const choice = classOf(snapshot, gateway);
    const { className } = choice;
    if (choice.state === "unseen") yield notChecked(`GatewayClass ${className}`, choice.reason);
    if (choice.state !== "absent") return;
    if (
      !isStored(gateway) &&
      /^istio(-|$)/.test(className) &&
      runs(snapshot, ISTIO_GATEWAY_CONTROLLER).items.length > 0
    )
      return yield notChecked(`GatewayClass ${className}`, "Istio creates it when it starts.");

    const classes = listAll(snapshot, "GatewayClass").items;
    const names = classes.map(({ metadata }) => metadata.name);
    const typos = closest(className, names);
    const choices = classes
      .filter((each) => !whyUnserved(snapshot, each))
      .map(({ metadata }) => metadata.name)
      .filter((name) => typos.length === 0 || typos.includes(name));
    const routes = routesOfGateways(snapshot, [refOf(gateway)]);
    const exposure = routes.flatMap((route) => exposureOf(snapshot, route) ?? [])[0] ?? "";
    yield fault({
      at: CLASS_FIELD,
      summary: `${describe(gateway)} names the GatewayClass ${className}, which does not exist.`,
      detail: `No controller takes it, so it gets no address and serves no route. ${names.length > 0 ? `The cluster's classes: ${listOf(names, 8)}.` : "The cluster has no GatewayClass."}`,
      related: routes.map(refOf),
      urls: ingressUrls(snapshot, routes),
      fixes: choices.slice(0, MOST_FIXES).map((name) => ({
        slug: `use-${name}`,
        title: `Use GatewayClass ${name}`,
        plan: editRoute(snapshot, gateway, [{ path: CLASS_FIELD, value: name }]),
        consequence:
          `Its controller gives the Gateway an address, often a new load balancer, and its routes become reachable. ${exposure}`.trim(),
      })),
      explains: [CAUSE.class(gateway)],
    });
  },
});
