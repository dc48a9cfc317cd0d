import { editIngress } from "@/lib/owners/edits";
import { findPort } from "@/lib/routing/backends";
import { isTraefik } from "@/lib/routing/controllers";
import type { Service, ServicePort } from "@/lib/snapshot/objects";
import { annotationPath, nameOf, refOf } from "@/lib/snapshot/refs";
import { describePort, portsOf, targetPortOf } from "@/lib/snapshot/services";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { changeFor } from "@/lib/snapshot/changes";
import { CAUSE } from "../causes";
import { defineCheck, fault } from "../define";
import {
  backendRulesOf,
  claimsFor,
  nginxKey,
  nginxViewOf,
  setAnnotation,
  urlsOf,
  type BackendRule,
} from "../ingress-facts";

type Protocol = "HTTPS" | "GRPC";

const TRAEFIK_SCHEME = "traefik.ingress.kubernetes.io/service.serversscheme";

/** A port's own name is weak evidence, since 443 often forwards to a plain port. */
function protocolOf(service: Service, port: ServicePort): Protocol | undefined {
  const target = targetPortOf(port);
  const declared = port.appProtocol?.toLowerCase();
  if (
    declared === "http" ||
    portsOf(service).some(
      (other) =>
        other !== port && targetPortOf(other) === target && /^http($|-)/.test(other.name ?? ""),
    )
  )
    return undefined;
  if (declared === "grpc" || (!declared && /^grpc(?!-?(web|gateway))/.test(port.name ?? "")))
    return "GRPC";
  const tlsTarget = /^(8?443|9443|https)$/.test(String(target));
  return declared === "https" ||
    (tlsTarget &&
      (/^https/.test(port.name ?? "") || (port.port === 443 && !/^http/.test(port.name ?? ""))))
    ? "HTTPS"
    : undefined;
}

function speakingOf(
  snapshot: Snapshot,
  rule: BackendRule,
): { rule: BackendRule; service?: Service; port?: ServicePort; protocol?: Protocol } {
  const service = present(snapshot.get("Service", rule.backend.namespace, rule.backend.name));
  const port = service && findPort(service, rule.backend.port, true);
  return { rule, service, port, protocol: service && port && protocolOf(service, port) };
}

export const backendProtocolMismatch = defineCheck({
  id: "backend-protocol-mismatch",
  family: "Backends",
  severity: "warning",
  title: "Plain HTTP sent to an HTTPS or gRPC port",
  description:
    "The Service's `appProtocol`, or its port's name and target together, say HTTPS or gRPC, and the controller would send HTTP/1.1. Port 443 in front of a plain port is fine, and Traefik uses TLS by itself for port 443 or a name that starts with `https`.",
  remedy:
    "Set `backend-protocol` for ingress-nginx, or `service.serversscheme` on the Service for Traefik.",
  subjects: ["Ingress"],
  *run({ snapshot, object: ingress }) {
    const all = backendRulesOf(snapshot, ingress).map((rule) => speakingOf(snapshot, rule));
    const { service, port, protocol } = all.find((backend) => backend.protocol) ?? {};
    if (!service || !port || !protocol) return;

    const view = nginxViewOf(snapshot, ingress);
    const affected = all.filter((backend) => backend.protocol === protocol);
    const base = {
      summary: `Ingress ${nameOf(ingress)} sends plain HTTP to the ${protocol === "GRPC" ? "gRPC" : "HTTPS"} port ${describePort(port)} of Service ${service.metadata.name}.`,
      evidence: [
        { object: refOf(service), field: ["spec", "ports", portsOf(service).indexOf(port)] },
      ],
      urls: urlsOf(
        snapshot,
        affected.map(({ rule }) => rule),
      ),
      symptomOf: [CAUSE.protocol(ingress.metadata)],
    };
    const gRpcDoubt =
      protocol === "GRPC" ? "This assumes that the gRPC server does not use TLS." : undefined;
    if (view) {
      const { values } = view.loaded;
      if (
        !/^(HTTP|)$/i.test(values.get("backend-protocol") ?? "") ||
        (view.controller.settings.allowsPassthrough && values.has("ssl-passthrough"))
      )
        return;
      const key = nginxKey(view, "backend-protocol");
      const whole = affected.length === all.length;
      yield fault({
        ...base,
        at: annotationPath(key),
        detail: `The backend answers 400, or the controller 502. backend-protocol is not ${protocol}${whole ? "" : ", and it covers every path of an Ingress, so this path needs an Ingress of its own"}.`,
        fixes: whole
          ? [
              {
                slug: "set-protocol",
                title: `Set backend-protocol to ${protocol}`,
                plan: editIngress(snapshot, ingress, [setAnnotation(key, protocol)]),
                safe: true,
                consequence: gRpcDoubt,
              },
            ]
          : [],
      });
      return;
    }

    const usesTls = port.port === 443 || port.name?.startsWith("https");
    const nativeTraefik =
      claimsFor(snapshot, ingress).controllers.some(isTraefik) &&
      !Object.keys(ingress.metadata.annotations ?? {}).some((key) =>
        key.endsWith("/backend-protocol"),
      );
    if (!nativeTraefik || usesTls || service.metadata.annotations?.[TRAEFIK_SCHEME]) return;
    const scheme = protocol === "GRPC" ? "h2c" : "https";
    const consequence =
      gRpcDoubt ??
      "Traefik verifies the backend's certificate unless a ServersTransport says otherwise.";
    yield fault({
      ...base,
      detail: `Traefik uses HTTP/1.1 for it, unless the Service has ${TRAEFIK_SCHEME}: ${scheme}.`,
      fixes:
        portsOf(service).length === 1
          ? [
              {
                slug: "set-scheme",
                title: `Set the Service's serversscheme to ${scheme}`,
                plan: { changes: changeFor(service, [setAnnotation(TRAEFIK_SCHEME, scheme)]) },
                consequence,
              },
            ]
          : [],
    });
  },
});
