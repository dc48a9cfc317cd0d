import * as z from "zod/mini";
import { conditions, flag, integer, list, section, text, textMap, texts } from "./common";
import { ingressTls } from "./networking";
import { podTemplate } from "./workloads";

const raySpec = section({
  suspend: flag,
  headGroupSpec: section({
    enableIngress: flag,
    ingressOptions: section({
      host: text,
      path: text,
      pathType: z.optional(z.enum(["Exact", "Prefix", "ImplementationSpecific"])),
      tls: ingressTls,
    }),
    rayStartParams: section({ "dashboard-port": text }),
    serviceType: text,
    headService: section({ metadata: section({ name: text }), spec: section({ type: text }) }),
    labels: textMap,
    template: podTemplate,
  }),
  workerGroupSpecs: list({
    groupName: text,
    replicas: integer,
    labels: textMap,
    template: podTemplate,
  }),
});

export const rayCluster = { spec: raySpec, status: section({ state: text }) };

export const rayService = {
  spec: section({
    rayClusterConfig: raySpec,
    upgradeStrategy: section({ clusterUpgradeOptions: section({ gatewayClassName: text }) }),
  }),
  status: section({ pendingServiceStatus: section({ rayClusterName: text }) }),
};

const argoIngress = section({
  enabled: flag,
  ingressClassName: text,
  // Not a field of the CRD: a common slip for ingressClassName.
  ingressClass: text,
  annotations: textMap,
  path: text,
  tls: ingressTls,
});
const argoComponent = section({ enabled: flag, host: text, ingress: argoIngress });

export const argoCd = {
  spec: section({
    server: section({
      host: text,
      insecure: flag,
      ingress: argoIngress,
      grpc: argoComponent,
      service: section({ type: text }),
    }),
    applicationSet: section({ webhookServer: argoComponent }),
    grafana: argoComponent,
    prometheus: argoComponent,
  }),
};

export const application = {
  spec: section({ syncPolicy: section({ automated: section({ enabled: flag, selfHeal: flag }) }) }),
  status: section({ resources: list({ kind: text, namespace: text, name: text }) }),
};

const anyMap = z.optional(z.record(z.string(), z.unknown()));
const helmValues = {
  valuesContent: text,
  values: anyMap,
  valuesSecrets: list({ name: text }),
  failurePolicy: text,
};

export const helmChart = {
  spec: section({ ...helmValues, targetNamespace: text, set: anyMap }),
  status: section({ jobName: text }),
};

export const helmChartConfig = { spec: section(helmValues) };

export const kustomization = {
  spec: section({
    interval: text,
    suspend: flag,
    path: text,
    sourceRef: section({ kind: text, name: text }),
  }),
};

export const helmRelease = {
  spec: section({ interval: text, suspend: flag, driftDetection: section({ mode: text }) }),
};

export const certificate = {
  spec: section({
    secretName: text,
    dnsNames: texts,
    issuerRef: section({ group: text, kind: text, name: text }),
  }),
  status: section({ conditions }),
};

export const issuer = { status: section({ conditions }) };

export const producer = {
  spec: section({
    source: section({ kind: text, name: text }),
    services: texts,
    secrets: texts,
    podLabels: z.optional(z.array(textMap)),
    installsController: flag,
    /** The workload whose template it runs. */
    workloadRef: text,
    /** Where the exact names and labels are not known: words that they are likely to hold. */
    serviceStems: texts,
    podStems: texts,
  }),
};
