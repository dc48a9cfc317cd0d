import { atLeast } from "@/lib/shared/version";
import type { ArgoCd, Ingress, Labels } from "@/lib/snapshot/objects";
import { namespaceOf, valueAt, type FieldPath } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { ARGO_INGRESS_BLOCKS } from "@/lib/snapshot/trim";
import { operatorVersion, ownerReferenceTo } from "./generated";

type BlockName = (typeof ARGO_INGRESS_BLOCKS)[number];
type BlockSpec = NonNullable<NonNullable<NonNullable<ArgoCd["spec"]>["server"]>["ingress"]>;

const NGINX = "nginx.ingress.kubernetes.io";
const HTTP_DEFAULTS = {
  [`${NGINX}/force-ssl-redirect`]: "true",
  [`${NGINX}/backend-protocol`]: "HTTP",
};

const BLOCKS: Record<
  BlockName,
  { suffix: string; service?: string; port: string; defaults: Labels; until?: string }
> = {
  "server.ingress": { suffix: "server", port: "http", defaults: HTTP_DEFAULTS },
  "server.grpc.ingress": {
    suffix: "grpc",
    service: "server",
    port: "https",
    defaults: { [`${NGINX}/backend-protocol`]: "GRPC" },
  },
  "applicationSet.webhookServer.ingress": {
    suffix: "applicationset-controller",
    port: "webhook",
    defaults: HTTP_DEFAULTS,
  },
  "grafana.ingress": { suffix: "grafana", port: "http", defaults: HTTP_DEFAULTS, until: "0.10.0" },
  "prometheus.ingress": {
    suffix: "prometheus",
    port: "web",
    defaults: HTTP_DEFAULTS,
    until: "0.18.0",
  },
};

/** One of an ArgoCD's ingress blocks, and how its operator treats the Ingress made from it. */
export interface ArgoBlock {
  name: BlockName;
  path: FieldPath;
  spec: BlockSpec;
  ingressName: string;
  defaults: Labels;
  /** Enabled, and this operator still makes it. */
  generates: boolean;
  /** The webhook Ingress ignores `ingressClassName` and `path`. */
  isWebhook: boolean;
  updatesClass: boolean;
  updatesAll: boolean;
}

export function argoBlocksOf(snapshot: Snapshot, argo: ArgoCd): ArgoBlock[] {
  const version = operatorVersion(snapshot, "argocd", namespaceOf(argo));
  return ARGO_INGRESS_BLOCKS.flatMap((name) => {
    const path = ["spec", ...name.split(".")];
    const spec = valueAt(argo, path) as BlockSpec | undefined;
    const { suffix, defaults, until } = BLOCKS[name];
    const updatedFrom = (first: string): boolean =>
      name === "server.ingress" && version !== undefined && atLeast(version, first);
    if (!spec) return [];
    return {
      name,
      path,
      spec,
      defaults,
      ingressName: `${argo.metadata.name}-${suffix}`,
      generates:
        spec.enabled === true && (!until || (version !== undefined && !atLeast(version, until))),
      isWebhook: name === "applicationSet.webhookServer.ingress",
      updatesClass: updatedFrom("0.12.0"),
      updatesAll: updatedFrom("0.13.0"),
    };
  });
}

export function generateArgoIngress(argo: ArgoCd, block: ArgoBlock): Ingress {
  const { name, namespace } = argo.metadata;
  const { suffix, service = suffix, port } = BLOCKS[block.name];
  const writtenHost = valueAt(argo, [...block.path.slice(0, -1), "host"]) as string | undefined;
  const host = writtenHost || (block.name === "server.ingress" ? name : block.ingressName);
  const hasAnnotations = Object.keys(block.spec.annotations ?? {}).length > 0;
  const path = block.isWebhook ? "/api/webhook" : block.spec.path || "/";
  const backend = { service: { name: `${name}-${service}`, port: { name: port } } };
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: {
      name: block.ingressName,
      namespace,
      // From 0.13 the second reconcile writes the raw annotations, which removes the defaults.
      annotations: hasAnnotations || block.updatesAll ? block.spec.annotations : block.defaults,
      ownerReferences: [ownerReferenceTo(argo)],
    },
    spec: {
      ingressClassName: block.isWebhook ? undefined : block.spec.ingressClassName,
      tls:
        block.spec.tls ??
        (block.name.startsWith("server.")
          ? [{ hosts: [host], secretName: "argocd-secret" }]
          : undefined),
      rules: [{ host, http: { paths: [{ path, pathType: "ImplementationSpecific", backend }] } }],
    },
  };
}
