import { listOf } from "@/lib/shared/text";
import { certificateCovers } from "@/lib/snapshot/certificates";
import { describe } from "@/lib/snapshot/refs";
import { defineCheck, fault } from "../define";
import { hasTls } from "../preconditions";
import {
  fallbackFor,
  httpsUrls,
  otherListenersOf,
  TLS_HOLDER_KINDS,
  tlsEntriesOf,
} from "./tls-entries";

export const tlsCertificateHost = defineCheck({
  id: "tls-certificate-host",
  family: "TLS",
  severity: "error",
  title: "Certificate does not cover the host",
  description:
    "A rule's host is listed under a Secret whose certificate does not name it. A wildcard covers exactly one label. It is a warning when cert-manager is to issue it again, on an IngressRoute, or when a listener has the host only from a route, and advice when another certificate stands in.",
  remedy: "Issue a certificate that names the host.",
  subjects: TLS_HOLDER_KINDS,
  reads: ["controllers", "certificates"],
  needs: ["Secret", "HTTPRoute", "GRPCRoute"],
  when: hasTls,
  *run({ snapshot, object: holder }) {
    for (const entry of tlsEntriesOf(snapshot, holder)) {
      const { certificate, hosts, secret, at, key, listeners, isRequested: reissued } = entry;
      if (certificate.state !== "valid") continue;
      const uncovered = hosts.filter((host) => !certificateCovers(certificate.names, host));
      if (uncovered.length === 0) continue;
      const fallback = fallbackFor(snapshot, holder, uncovered);
      // A route may use a wildcard listener's plain HTTP twin alone, and Traefik pools its certificates.
      const mayNotMatter = listeners
        ? !listeners.some(({ hostname }) => uncovered.includes(hostname))
        : holder.kind === "IngressRoute";
      const isReissued = reissued && !(listeners && mayNotMatter);
      yield fault({
        key,
        severity: fallback ? "info" : reissued || mayNotMatter ? "warning" : "error",
        at,
        summary: `The certificate in Secret ${secret.name} does not cover ${listOf(uncovered)}, a host of ${describe(holder)}.`,
        detail: `It is valid for ${listOf(certificate.names) || "no host name"}. ${fallback ?? "Browsers warn about the certificate that they get."}${isReissued ? " cert-manager should issue a new one." : ""}`,
        evidence: otherListenersOf(entry),
        related: [secret],
        urls: httpsUrls(uncovered),
        transient: isReissued,
      });
    }
  },
});
