import { diagnose } from "@/lib/diagnosis/diagnose";
import { present } from "@/lib/snapshot/snapshot";
import { app, ingress, manifest } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { snapshotOf, withFix } from "./checks";
import type { Json } from "./cluster";

export const CERT_MANAGER = "cert-manager-1.21.1";

export const ISSUERS = [
  manifest("cert-manager.io/v1", "ClusterIssuer", "public", { spec: { selfSigned: {} } }),
  manifest("cert-manager.io/v1", "Issuer", "shop/own", { spec: { selfSigned: {} } }),
];

const PUBLIC = { "cluster-issuer": "public" };
const HOSTS = ["cart.example.test"];
const REFUSED = "tls-request-refused";

/** The check that must name the cause, the annotations, and the TLS entries. */
const REQUESTS: Record<string, [check: string | undefined, annotations: object, tls?: object[]]> = {
  "cluster-issuer": [undefined, PUBLIC],
  issuer: [undefined, { issuer: "own" }],
  "issuer-with-kind": [undefined, { issuer: "public", "issuer-kind": "ClusterIssuer" }],
  "good-options": [
    undefined,
    {
      ...PUBLIC,
      duration: "1.5h30m",
      "renew-before-percentage": "30",
      "revision-history-limit": "+2",
      "private-key-algorithm": "ECDSA",
      "private-key-size": "384",
      "private-key-encoding": "PKCS8",
      "private-key-rotation-policy": "Always",
      usages: "server auth, digital signature",
    },
  ],
  "unknown-issuer": ["tls-issuer-missing", { "cluster-issuer": "pubilc" }],
  "issuer-of-other-kind": ["tls-issuer-missing", { issuer: "public" }],
  "misspelt-key": ["tls-issuer-annotation-misspelt", { clusterissuer: "public" }],
  "old-prefix": [
    "tls-issuer-annotation-misspelt",
    { "certmanager.k8s.io/cluster-issuer": "public" },
  ],
  "no-annotation": ["tls-secret-missing", {}],
  "tls-acme-off": ["tls-secret-missing", { "kubernetes.io/tls-acme": "False" }],
  "tls-acme-without-default": ["tls-certificate-pending", { "kubernetes.io/tls-acme": "true" }],
  "both-issuers": [REFUSED, { ...PUBLIC, issuer: "own" }],
  "empty-issuer-beside": [REFUSED, { ...PUBLIC, issuer: "" }],
  "cluster-issuer-with-kind": [REFUSED, { ...PUBLIC, "issuer-kind": "ClusterIssuer" }],
  "cluster-issuer-with-group": [REFUSED, { ...PUBLIC, "issuer-group": "cert-manager.io" }],
  "duration-in-days": [REFUSED, { ...PUBLIC, duration: "90d" }],
  "renew-before-bare": [REFUSED, { ...PUBLIC, "renew-before": "360" }],
  "percentage-with-sign": [REFUSED, { ...PUBLIC, "renew-before-percentage": "30%" }],
  "history-zero": [REFUSED, { ...PUBLIC, "revision-history-limit": "0" }],
  "algorithm-in-lower-case": [REFUSED, { ...PUBLIC, "private-key-algorithm": "ecdsa" }],
  "encoding-unknown": [REFUSED, { ...PUBLIC, "private-key-encoding": "PEM" }],
  "rotation-in-lower-case": [REFUSED, { ...PUBLIC, "private-key-rotation-policy": "always" }],
  "rsa-key-too-small": [REFUSED, { ...PUBLIC, "private-key-size": "384" }],
  "ecdsa-key-of-rsa-size": [
    REFUSED,
    { ...PUBLIC, "private-key-algorithm": "ECDSA", "private-key-size": "2048" },
  ],
  "usage-unknown": [REFUSED, { ...PUBLIC, usages: "serverAuth" }],
  "no-hosts": [REFUSED, PUBLIC, [{ secretName: "tls" }]],
  "no-secret": [REFUSED, PUBLIC, [{ hosts: HOSTS }]],
  "secret-twice": [
    REFUSED,
    PUBLIC,
    [HOSTS, ["www.example.test"]].map((hosts) => ({ hosts, secretName: "tls" })),
  ],
};

export function tlsFindingsFor(object: Json) {
  const snapshot = snapshotOf([nginxController(), app("shop/cart"), ISSUERS, object]);
  const findings = diagnose(snapshot).findings.filter(
    ({ check, severity }) => check.startsWith("tls-") && severity !== "info",
  );
  return { snapshot, findings };
}

export interface CertificateRequest {
  name: string;
  check?: string;
  ingress: Json;
}

/** Each Ingress, and then each as one of our fixes leaves it. */
export function certificateRequests(): CertificateRequest[] {
  return Object.entries(REQUESTS).flatMap(([name, [check, settings, tls]]) => {
    const annotations = Object.entries(settings).map(([key, value]) => [
      key.includes("/") ? key : `cert-manager.io/${key}`,
      value,
    ]);
    const object: Json = ingress("shop/cart", {
      tlsSecret: "tls",
      annotations: Object.fromEntries(annotations),
    });
    if (tls) object.spec.tls = tls;
    const { snapshot, findings } = tlsFindingsFor(object);
    const fixed = findings
      .flatMap(({ fixes }) => fixes)
      .map((fix, index) => ({
        name: `${name}-fix-${index + 1}`,
        ingress: present(withFix(snapshot, fix).get("Ingress", "shop", "cart")),
      }));
    return [{ name, check, ingress: object }, ...fixed];
  });
}
