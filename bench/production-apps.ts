import { createHash } from "node:crypto";
import type { RawObject } from "@/lib/snapshot/objects";
import {
  applied,
  appsOf,
  endpointSliceOf,
  firstPortOf,
  ingressNginx,
  ingressOf,
  podOf,
  serviceOf,
  type App,
  type Shape,
} from "./apps";
import { certificateOf, signingKey } from "./certificates";
import type { Layout } from "./kept-cluster";

const NGINX_SETTINGS = {
  "proxy-body-size": "8m",
  "proxy-buffer-size": "16k",
  "proxy-connect-timeout": "10",
  "proxy-send-timeout": "120",
  "limit-rps": "200",
  "enable-cors": "true",
  "cors-allow-origin": "https://www.example.com",
  "ssl-redirect": "true",
};
const ANNOTATIONS = Object.fromEntries([
  ["external-dns.alpha.kubernetes.io/ttl", "60"],
  ...Object.entries(NGINX_SETTINGS).map(([name, value]) => [
    `nginx.ingress.kubernetes.io/${name}`,
    value,
  ]),
]);

const base64 = (text: string): string => Buffer.from(text).toString("base64");

/** Text that compresses as badly as a Helm release does. */
const noise = (seed: string, bytes: number): string =>
  createHash("shake256", { outputLength: bytes }).update(seed).digest("base64");

function* workloadOf(app: App): Generator<RawObject> {
  const { name, labels } = app;
  const probe = { httpGet: { path: "/status", port: "http" }, periodSeconds: 10 };
  const container = {
    name: "app",
    image: `registry.test/${name}:2`,
    ports: [{ name: "http", containerPort: 8080, protocol: "TCP" }],
    env: Array.from({ length: 15 }, (_, index) => ({
      name: `SETTING_${index}`,
      value: noise(name + index, 30),
    })),
    resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { memory: "512Mi" } },
    readinessProbe: probe,
    livenessProbe: probe,
    volumeMounts: [{ name: "config", mountPath: "/etc/app" }],
  };
  const spec = { containers: [container], volumes: [{ name: "config", configMap: { name } }] };
  const template = { metadata: { labels }, spec };
  const counts = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
  yield {
    ...applied("apps/v1", "Deployment", app, {
      replicas: 2,
      selector: { matchLabels: labels },
      template,
    }),
    status: { observedGeneration: 1, ...counts },
  };
  for (const replica of [0, 1]) yield podOf(app, replica, spec);
}

function* companionsOf({ serial, name, namespace, labels }: App): Generator<RawObject> {
  const core = (kind: string, metadata: object, fields: object): RawObject => ({
    apiVersion: "v1",
    kind,
    metadata: { namespace, ...metadata },
    ...fields,
  });
  const keyPair = {
    "tls.crt": base64(certificateOf(namespace)),
    "tls.key": base64(signingKey().pem),
  };
  yield core(
    "Secret",
    { name: `${name}-tls`, labels },
    { type: "kubernetes.io/tls", data: keyPair },
  );
  yield core(
    "Secret",
    { name: `sh.helm.release.v1.${name}.v1`, labels: { owner: "helm", name, status: "deployed" } },
    { type: "helm.sh/release.v1", data: { release: base64(noise(name, 6_000)) } },
  );
  const settings = noise(name, serial % 50 === 0 ? 150_000 : 1_000);
  yield core("ConfigMap", { name, labels }, { data: { settings } });
  const involvedObject = { apiVersion: "networking.k8s.io/v1", kind: "Ingress", name, namespace };
  yield core("Event", { name: `${name}.sync` }, { type: "Normal", reason: "Sync", involvedObject });
}

/**
 * Beside what a plain app has: TLS and ten annotations, a Deployment, two Pods, a Helm release Secret,
 * a ConfigMap and an Event.
 */
export const PRODUCTION: Layout = {
  name: "production",
  *objectsOf(shape: Shape): Generator<RawObject> {
    yield* ingressNginx();
    for (const app of appsOf(shape)) {
      const tls = [{ hosts: [app.host], secretName: `${app.name}-tls` }];
      yield ingressOf(app, firstPortOf(app), { annotations: ANNOTATIONS, spec: { tls } });
      yield serviceOf(app);
      yield endpointSliceOf(app);
      yield* workloadOf(app);
      yield* companionsOf(app);
    }
  },
};
