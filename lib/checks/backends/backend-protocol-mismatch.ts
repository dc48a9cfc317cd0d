import { editRoute } from "@/lib/owners/edits";
import { findPort } from "@/lib/routing/backends";
import {
  attachmentsOf,
  backendTlsPolicyOf,
  classOf,
  parentSpecAt,
} from "@/lib/routing/gateway-api";
import type { RouteObject } from "@/lib/route-kinds";
import type { GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import { isTraefik, schemeByPort } from "@/lib/routing/models/traefik";
import { isOn } from "@/lib/routing/models/nginx";
import { changeFor } from "@/lib/snapshot/changes";
import type { Ingress, IngressRoute, Service, ServicePort } from "@/lib/snapshot/objects";
import { annotationPath, describe, qualifiedName, refOf, valueAt } from "@/lib/snapshot/refs";
import { describePort, portsOf } from "@/lib/snapshot/services";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked, type Fault, type NotCheckedResult } from "../define";
import {
  backendRulesOf,
  claimsFor,
  nginxKey,
  nginxIngressOf,
  setAnnotation,
  urlsOf,
  type BackendRule,
  type NginxIngress,
} from "../ingress-facts";
import { protocolOf, type Spoken } from "./port-protocol";

const TRAEFIK_SCHEME = "traefik.ingress.kubernetes.io/service.serversscheme";
const NAMES = { HTTP: "plain HTTP", HTTPS: "HTTPS", GRPC: "gRPC" };

interface Target extends Spoken {
  rule: BackendRule;
  service: Service;
  port: ServicePort;
}

function targetOf(snapshot: Snapshot, rule: BackendRule): Target | undefined {
  const service = present(snapshot.get("Service", rule.backend.namespace, rule.backend.name));
  const port = service && findPort(service, rule.backend.port, true);
  const spoken = service && port && protocolOf(snapshot, service, port);
  return spoken && { rule, service, port, ...spoken };
}

function mismatch(
  snapshot: Snapshot,
  route: RouteObject,
  sent: Spoken["protocol"],
  { rule, service, port, protocol }: Target,
  rest: Pick<Fault, "key" | "at" | "detail" | "fixes">,
): Fault {
  return fault({
    summary: `${describe(route)} sends ${NAMES[sent]} to the ${NAMES[protocol]} port ${describePort(port)} of Service ${service.metadata.name}.`,
    evidence: [
      { object: refOf(service), field: ["spec", "ports", portsOf(service).indexOf(port)] },
    ],
    urls: urlsOf(snapshot, [rule]),
    symptomOf: [CAUSE.protocol(route)],
    ...rest,
  });
}

function riskOfSwitching({ protocol, certain }: Target): string | undefined {
  if (protocol === "GRPC") return "This assumes that the gRPC server does not use TLS.";
  return certain && protocol === "HTTPS"
    ? undefined
    : `The port only looks like ${NAMES[protocol]}. If the URL works today, this breaks it.`;
}

export function passthroughUnseen(): NotCheckedResult {
  return notChecked(
    "Whether the controller runs with --enable-ssl-passthrough",
    "its workload is not in sight, and without that flag it would send plain HTTP to a TLS port.",
  );
}

function onNginx(
  snapshot: Snapshot,
  ingress: Ingress,
  nginxIngress: NginxIngress,
  targets: (Target | undefined)[],
): Fault | NotCheckedResult | undefined {
  const { values } = nginxIngress.loaded;
  const sent = (values.get("backend-protocol") ?? "HTTP").toUpperCase();
  const asksPassthrough = isOn(nginxIngress.loaded, "ssl-passthrough");
  if (
    (sent !== "HTTP" && sent !== "HTTPS") ||
    (nginxIngress.controller.settings.allowsPassthrough && asksPassthrough)
  )
    return undefined;
  const wrong = targets.find(
    (target) => target && (target.protocol === "HTTP") !== (sent === "HTTP"),
  );
  if (!wrong) return undefined;
  if (asksPassthrough && !nginxIngress.controller.workload) return passthroughUnseen();

  const key = nginxKey(nginxIngress, "backend-protocol");
  const whole = targets.every((target) => target?.protocol === wrong.protocol);
  const plan = whole
    ? editRoute(snapshot, ingress, [setAnnotation(key, wrong.protocol)])
    : undefined;
  return mismatch(snapshot, ingress, sent, wrong, {
    at: annotationPath(key),
    detail: `The backend answers 400, or the controller 502. backend-protocol is not ${wrong.protocol}${whole ? "" : ", and it covers every path of an Ingress, so this path needs an Ingress of its own"}.`,
    fixes: [
      {
        slug: "set-protocol",
        title: `Set backend-protocol to ${wrong.protocol}`,
        plan,
        safe: true,
        consequence: riskOfSwitching(wrong),
      },
    ],
  });
}

function onTraefik(
  snapshot: Snapshot,
  ingress: Ingress,
  targets: (Target | undefined)[],
): Fault | undefined {
  const wrong = targets.find((target) => target && target.protocol !== "HTTP");
  const isSet = Object.keys({
    ...ingress.metadata.annotations,
    ...wrong?.service.metadata.annotations,
  }).some((key) => /(backend-protocol|serversscheme)$/.test(key));
  if (!wrong || isSet || schemeByPort(wrong.port) === "https") return undefined;

  const scheme = wrong.protocol === "GRPC" ? "h2c" : "https";
  const plan =
    portsOf(wrong.service).length === 1
      ? { changes: changeFor(wrong.service, [setAnnotation(TRAEFIK_SCHEME, scheme)]) }
      : undefined;
  const consequence =
    riskOfSwitching(wrong) ??
    "Traefik verifies the backend's certificate unless a ServersTransport says otherwise.";
  return mismatch(snapshot, ingress, "HTTP", wrong, {
    at: wrong.rule.field,
    detail: `Traefik uses HTTP/1.1 for it, unless the Service has ${TRAEFIK_SCHEME}: ${scheme}.`,
    fixes: [
      {
        slug: "set-scheme",
        title: `Set the Service's serversscheme to ${scheme}`,
        plan,
        consequence,
      },
    ],
  });
}

function* onIngressRoute(
  snapshot: Snapshot,
  route: IngressRoute,
  targets: (Target | undefined)[],
): Iterable<Fault> {
  for (const target of targets) {
    if (!target) continue;
    const { rule, port, protocol } = target;
    const path = [...rule.backends[0].field, "scheme"];
    const sent = valueAt(route, path) || schemeByPort(port);
    // Many gRPC servers use TLS, and many HTTP servers take h2c.
    const isWrong = sent === "http" ? protocol !== "HTTP" : sent === "https" && protocol === "HTTP";
    if (!isWrong) continue;
    const scheme = protocol === "GRPC" ? "h2c" : protocol.toLowerCase();
    yield mismatch(snapshot, route, sent === "https" ? "HTTPS" : "HTTP", target, {
      key: `${qualifiedName(rule.backend)}:${rule.backend.port} ${String(rule.field[2])}`,
      at: path,
      detail: `Traefik dials it with the scheme ${String(sent)}, unless the route's service has scheme: ${scheme}.`,
      fixes: [
        {
          slug: "set-scheme",
          title: `Set the scheme to ${scheme}`,
          plan: editRoute(snapshot, route, [{ path, value: scheme }]),
          consequence:
            riskOfSwitching(target) ??
            "Traefik verifies the backend's certificate unless a ServersTransport says otherwise.",
        },
      ],
    });
  }
}

/** Others also learn of TLS from the port, or from kinds that we do not read, such as a DestinationRule. */
const TLS_ONLY_BY_POLICY = /^gateway\.(envoyproxy\.io|nginx\.org)\//;

function needsTlsPolicy(snapshot: Snapshot, route: GatewayRoute): boolean {
  return attachmentsOf(snapshot, route).some(({ gateway: ref }) => {
    const gateway = ref && present(parentSpecAt(snapshot, "Gateway", ref));
    return gateway && TLS_ONLY_BY_POLICY.test(classOf(snapshot, gateway).controllerName ?? "");
  });
}

function* onGateway(
  snapshot: Snapshot,
  route: GatewayRoute,
  targets: (Target | undefined)[],
): Iterable<Fault | NotCheckedResult> {
  for (const target of targets) {
    if (!target || target.protocol === "GRPC") continue;
    const { backend, backends } = target.rule;
    const place = { key: `${qualifiedName(backend)}:${backend.port}`, at: backends[0].field };
    const policy = backendTlsPolicyOf(snapshot, backend);
    if (policy.state === "present") {
      if (target.protocol === "HTTP")
        yield mismatch(snapshot, route, "HTTPS", target, {
          ...place,
          detail: `${describe(policy.value)} makes the gateway dial it with TLS, so the handshake fails. Give its target the sectionName of a TLS port.`,
        });
    } else if (target.protocol === "HTTPS" && needsTlsPolicy(snapshot, route)) {
      yield policy.state === "unseen"
        ? notChecked("BackendTLSPolicies", policy.reason)
        : mismatch(snapshot, route, "HTTP", target, {
            ...place,
            detail:
              "The backend answers 400, or the gateway 502 or 503. The gateway dials with TLS only when a BackendTLSPolicy targets the Service.",
          });
    }
  }
}

export const backendProtocolMismatch = defineCheck({
  id: "backend-protocol-mismatch",
  family: "Backends",
  severity: "warning",
  title: "Wrong protocol for the backend's port",
  description:
    "The port's `appProtocol`, its container's name for it, or its name and number together say HTTPS or gRPC, and the controller would send plain HTTP; or the reverse. Port 443 in front of a plain port is fine, and Traefik uses TLS by itself for port 443 or a name that starts with `https`.",
  remedy:
    "Set `backend-protocol` for ingress-nginx, or `service.serversscheme` on the Service for Traefik. In an IngressRoute, set the service's `scheme`. For an HTTPRoute, add or narrow a BackendTLSPolicy.",
  subjects: ["Ingress", "HTTPRoute", "IngressRoute"],
  reads: ["routing", "Pod"],
  needs: ["Service", "BackendTLSPolicy", "Gateway", "GatewayClass"],
  *run({ snapshot, object: route }) {
    const targets = backendRulesOf(snapshot, route).map((rule) => targetOf(snapshot, rule));
    if (route.kind === "IngressRoute") return yield* onIngressRoute(snapshot, route, targets);
    if (route.kind !== "Ingress") return yield* onGateway(snapshot, route, targets);
    const nginxIngress = nginxIngressOf(snapshot, route);
    const found = nginxIngress
      ? onNginx(snapshot, route, nginxIngress, targets)
      : claimsFor(snapshot, route).controllers.some(isTraefik) &&
        onTraefik(snapshot, route, targets);
    if (found) yield found;
  },
});
