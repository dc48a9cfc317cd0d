import { perString } from "@/lib/shared/collections";
import type { Service, ServicePort } from "@/lib/snapshot/objects";
import { portsOf, targetPortOf } from "@/lib/snapshot/services";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { declaredPort } from "./pod-ports";
import { membersOf, soleWorkloadOf } from "./service-members";

export interface Spoken {
  protocol: "HTTP" | "HTTPS" | "GRPC";
  /** It is declared in appProtocol, or the Service's and the container's names agree. */
  certain: boolean;
}

const namedProtocol = perString((name): Spoken["protocol"] | undefined => {
  if (/^grpc(?!-?(web|gateway))/.test(name)) return "GRPC";
  return /^https/.test(name) ? "HTTPS" : /^http($|-)/.test(name) ? "HTTP" : undefined;
});

/** What a port speaks. The Service's own name for it is weak evidence: 443 often forwards to a plain port. */
export function protocolOf(
  snapshot: Snapshot,
  service: Service,
  port: ServicePort,
): Spoken | undefined {
  const target = targetPortOf(port);
  const own = namedProtocol(port.name ?? "");
  // One target under two names serves both, or whichever its settings choose.
  if (
    portsOf(service).some(
      (other) => targetPortOf(other) === target && namedProtocol(other.name ?? "") !== own,
    )
  )
    return undefined;
  const declared = namedProtocol(port.appProtocol?.toLowerCase() ?? "");
  if (declared) return { protocol: declared, certain: true };
  // Many TLS servers call their port http, but none of them listens on 80.
  if (own === "HTTP") return target === 80 ? { protocol: own, certain: false } : undefined;

  const pod = soleWorkloadOf(snapshot, service) ?? membersOf(snapshot, service)[0]?.sample;
  const inPod = namedProtocol(pod ? (declaredPort(pod, port)?.name ?? "") : String(target));
  if (inPod) return inPod === "HTTP" ? undefined : { protocol: inPod, certain: inPod === own };
  if (own === "GRPC") return { protocol: own, certain: false };
  return /^([89]?443)$/.test(String(target)) && (own === "HTTPS" || port.port === 443)
    ? { protocol: "HTTPS", certain: false }
    : undefined;
}
