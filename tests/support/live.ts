import { onTestFinished } from "vitest";
import type { Kind } from "@/lib/snapshot/kinds";
import {
  loadKubeconfig,
  openLiveSource,
  type LiveOptions,
  type LiveSource,
} from "@/lib/sources/live";

/** The product's own intervals, shortened so that the tests need not sit through them. */
const BRISK = {
  heartbeatMs: 500,
  discoveryMs: 500,
  forbiddenMs: 1000,
  pollMs: 500,
  shortWatchSeconds: 2,
  longWatchSeconds: 4,
};

/** Opens a source that is closed when the test ends. */
export function openSource(kubeconfig: string, options: LiveOptions = {}): LiveSource {
  const source = openLiveSource(loadKubeconfig(kubeconfig)!.select(), {
    timing: BRISK,
    ...options,
  });
  onTestFinished(() => source.close());
  return source;
}

export async function loadedSource(kubeconfig: string, options?: LiveOptions): Promise<LiveSource> {
  const source = openSource(kubeconfig, options);
  await source.ready();
  return source;
}

export const stateOf = ({ snapshot }: LiveSource, kind: Kind, name: string, namespace = "shop") =>
  snapshot.get(kind, namespace, name).state;

export const serviceNamed = (name: string, namespace = "shop") => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name, namespace },
  spec: { ports: [{ port: 80 }] },
});

export const ingressTo = (name: string, more = {}) => ({
  apiVersion: "networking.k8s.io/v1",
  kind: "Ingress",
  metadata: { name, namespace: "shop" },
  spec: { defaultBackend: { service: { name, port: { number: 80 } } }, ...more },
});
