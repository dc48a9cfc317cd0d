import path from "node:path";
import type { Cluster } from "@/tests/support/cluster";
import { loadManifests, readManifests } from "@/tests/support/manifests";
import { ROOT } from "@/tests/support/tools";

export function loadCase(cluster: Cluster, name: string, file: "broken" | "fixed" = "broken") {
  return loadManifests(
    cluster,
    readManifests(path.join(ROOT, "tests/cases/faults", name, `${file}.yaml`)),
  );
}

/** An Ingress for the head Service of the Ray case, which serves 8265. Any other port is a fault. */
export function ingressTo(name: string, port: number, annotations: Record<string, string> = {}) {
  const backend = { service: { name: "ranker-head-svc", port: { number: port } } };
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: { name, namespace: "ml", annotations },
    spec: {
      ingressClassName: "nginx",
      rules: [
        { host: `${name}.test`, http: { paths: [{ path: "/", pathType: "Prefix", backend }] } },
      ],
    },
    status: { loadBalancer: { ingress: [{ ip: "192.0.2.200" }] } },
  };
}
