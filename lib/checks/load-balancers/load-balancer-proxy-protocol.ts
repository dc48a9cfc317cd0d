import type { ControllerEdit } from "@/lib/owners/controller-edits";
import { loneProxySide, type BalancerHop } from "@/lib/routing/balancers";
import type { Controller } from "@/lib/routing/types";
import { listOf } from "@/lib/shared/text";
import { nameOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { planControllerEdit } from "../controllers/controller-edit";
import { defineCheck, fault, type FixDraft } from "../define";
import { isLoadBalancer } from "../preconditions";
import { everythingBehind, hopsThrough, webHopsOf } from "./hop-facts";

const LOSES_ADDRESS =
  "The controller may then see a node's or the load balancer's address as the client's.";

function fixesFor(snapshot: Snapshot, controller: Controller, lone: BalancerHop[]): FixDraft[] {
  const [hop] = lone;
  if (!hop?.listener) return [];
  const fix = (
    slug: string,
    title: string,
    edit: ControllerEdit | false | undefined,
    consequence: string,
  ): FixDraft[] =>
    edit
      ? [{ slug, title, plan: planControllerEdit(snapshot, controller, edit), consequence }]
      : [];
  const onService = (annotations: BalancerHop["toStopProxyProtocol"]): ControllerEdit | undefined =>
    annotations && { service: { object: hop.service, annotations } };
  // ingress-nginx has one switch for all ports, so it must suit every way in.
  const allAgree = webHopsOf(snapshot, controller)
    .filter(({ service }) => service.spec?.type !== "ClusterIP")
    .every(({ sendsProxyProtocol }) => sendsProxyProtocol === hop.sendsProxyProtocol);

  if (!hop.sendsProxyProtocol)
    return [
      ...fix(
        "send",
        "Make the load balancer send the PROXY protocol",
        onService(hop.toSendProxyProtocol),
        "The load balancer may take some minutes to follow.",
      ),
      ...fix(
        "stop-expecting",
        "Turn off the PROXY protocol on the controller",
        allAgree && hop.listener.toStopProxyProtocol,
        `${LOSES_ADDRESS}${hop.proxyProtocolCaveat ? " If the header is sent after all, every host breaks." : ""}`,
      ),
    ];
  const { config } = hop.listener.toAcceptProxyProtocol;
  const flags = Object.fromEntries(
    lone.flatMap(({ listener }) => Object.entries(listener?.toAcceptProxyProtocol.flags ?? {})),
  );
  return [
    ...fix(
      "accept",
      "Turn on the PROXY protocol on the controller",
      (!config || (allAgree && !hop.proxyProtocolCaveat)) && { config, flags },
      config
        ? "Requests that bypass the load balancer, such as those from inside the cluster, then fail. Whoever reaches the pods directly can name any client address, unless proxy-real-ip-cidr is set."
        : "Any private address may then name a client's address. Narrow the ranges to the load balancer's.",
    ),
    ...fix(
      "stop-sending",
      "Stop the load balancer from sending the PROXY protocol",
      onService(hop.toStopProxyProtocol),
      LOSES_ADDRESS,
    ),
  ];
}

export const loadBalancerProxyProtocol = defineCheck({
  id: "load-balancer-proxy-protocol",
  family: "Load balancers",
  severity: "error",
  title: "PROXY protocol on one side only",
  description:
    "A cloud's load balancer sends the PROXY protocol and the controller does not accept it, or ingress-nginx demands it and the load balancer sends none. It is a warning where the annotations may not tell the whole truth. Traefik accepts connections without the header, and a load balancer of an unknown provider is left alone.",
  remedy: "Turn it on for both sides, or off for both.",
  subjects: ["Service"],
  reads: ["routing", "owners"],
  needs: ["workloads", "ConfigMap", "Node"],
  when: isLoadBalancer,
  *run({ snapshot, object: service }) {
    const { controller, hops = [] } = hopsThrough(snapshot, service) ?? {};
    const lone = hops.filter(loneProxySide);
    const [hop] = lone;
    if (!controller || !hop) return;
    const ports = `port ${listOf(lone.map(({ port }) => port.port))}`;
    const effect = hop.sendsProxyProtocol
      ? `On ${ports}, ${hop.name} starts each connection with a PROXY header that ${controller.name} does not expect. Every host answers 400 over HTTP, and TLS handshakes fail.`
      : `${controller.name} demands a PROXY header, and on ${ports} ${hop.name} sends none. Connections are dropped, and the log says "broken header".`;
    yield fault({
      severity: hop.proxyProtocolCaveat ? "warning" : "error",
      at: ["metadata", "annotations"],
      summary: `The PROXY protocol is on for ${hop.sendsProxyProtocol ? `Service ${nameOf(service)}, but not for its controller` : `the controller, but not for its Service ${nameOf(service)}`}.`,
      detail: `${effect} ${hop.proxyProtocolCaveat ?? ""}`.trim(),
      ...everythingBehind(snapshot, controller),
      fixes: fixesFor(snapshot, controller, lone),
    });
  },
});
