import { X509Certificate } from "node:crypto";
import type { CertificateFacts } from "@/lib/snapshot/objects";

/** Reads the leaf of a Secret's `data["tls.crt"]`, which is base64 of PEM. */
export function readCertificate(encoded: string | undefined): CertificateFacts {
  if (!encoded) return { state: "invalid", problem: "tls.crt is missing or empty" };
  try {
    // As text, because controllers accept only PEM and the parser would also take DER.
    const certificate = new X509Certificate(Buffer.from(encoded, "base64").toString("utf8"));
    return {
      state: "valid",
      names: namesOf(certificate),
      notBefore: Date.parse(certificate.validFrom),
      notAfter: Date.parse(certificate.validTo),
    };
  } catch {
    return { state: "invalid", problem: "tls.crt is not a PEM certificate" };
  }
}

/** The common name counts only when there is no DNS name, as in ingress-nginx's own check. */
function namesOf({ subjectAltName, subject }: X509Certificate): string[] {
  const dnsNames = (subjectAltName ?? "")
    .split(", ")
    .filter((name) => name.startsWith("DNS:"))
    .map((name) => name.slice("DNS:".length));
  const commonName = /^CN=(.*)$/m.exec(subject ?? "")?.slice(1) ?? [];
  return (dnsNames.length > 0 ? dnsNames : commonName).map((name) => name.toLowerCase());
}
