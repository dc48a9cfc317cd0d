import { count } from "@/lib/shared/text";
import { describe, refOf } from "@/lib/snapshot/refs";
import { CAUSE } from "../causes";
import { defineCheck, fault } from "../define";
import { ingressUrls } from "../ingress-facts";
import { whyUnserved } from "./class-service";
import { gatewaysOfClass, routesOfGateways } from "./gateway-facts";

export const gatewayClassUnserved = defineCheck({
  id: "gateway-class-unserved",
  family: "Gateway API",
  severity: "error",
  title: "No controller serves the GatewayClass",
  description:
    "A class that a Gateway uses is still waiting for a controller after five minutes. Without a status it is a warning, raised when no workload runs the image of the implementation that `controllerName` names, or when that name is a typo of one that runs. A class that a controller has accepted, and one that no Gateway uses, are fine.",
  remedy:
    "Install the controller, turn on its Gateway API support, or make the class again with the right `controllerName`.",
  subjects: ["GatewayClass"],
  reads: ["routing"],
  needs: ["workloads", "Gateway"],
  *run({ snapshot, object: gatewayClass }) {
    const unserved = whyUnserved(snapshot, gatewayClass);
    const gateways = unserved ? gatewaysOfClass(snapshot, gatewayClass) : [];
    if (!unserved || gateways.length === 0) return;
    const routes = routesOfGateways(snapshot, gateways.map(refOf));
    yield fault({
      severity: unserved.isCertain ? "error" : "warning",
      at: ["spec", "controllerName"],
      summary: `No controller ${unserved.isCertain ? "serves" : "seems to serve"} ${describe(gatewayClass)}, the class of ${count(gateways.length, "Gateway")}.`,
      detail: `${unserved.reason} Without a controller, a Gateway gets no address and serves no route.`,
      related: [...gateways, ...routes].map(refOf),
      urls: ingressUrls(snapshot, routes),
      explains: [gatewayClass, ...gateways].map(CAUSE.class),
      symptomOf: gateways.map(CAUSE.reachability),
    });
  },
});
