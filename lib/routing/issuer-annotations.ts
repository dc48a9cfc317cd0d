import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import { parseBool } from "./flags";

export const ISSUER_KEYS = {
  ClusterIssuer: "cert-manager.io/cluster-issuer",
  Issuer: "cert-manager.io/issuer",
} as const;
export const ISSUER_KIND = "cert-manager.io/issuer-kind";
export const ISSUER_GROUP = "cert-manager.io/issuer-group";

/** The annotations that cert-manager refuses beside `cluster-issuer`, even when they are empty. */
export function clashingKeysOf({ metadata: { annotations = {} } }: KubeObject): string[] {
  return ISSUER_KEYS.ClusterIssuer in annotations
    ? [ISSUER_KEYS.Issuer, ISSUER_KIND, ISSUER_GROUP].filter((key) => key in annotations)
    : [];
}

export function namesExternalIssuer({ metadata: { annotations = {} } }: KubeObject): boolean {
  return (annotations[ISSUER_GROUP] || "cert-manager.io") !== "cert-manager.io";
}

/** The kinds whose annotations cert-manager reads. */
export const REQUESTING_KINDS = ["Ingress", "Gateway", "ListenerSet"] as const;

export type Requester = ObjectOf<(typeof REQUESTING_KINDS)[number]>;

export function asksCertManager({ kind, metadata: { annotations = {} } }: KubeObject): boolean {
  return (
    kind !== "IngressRoute" &&
    (Object.values(ISSUER_KEYS).some((key) => annotations[key]) ||
      parseBool(annotations["kubernetes.io/tls-acme"]) === true)
  );
}
