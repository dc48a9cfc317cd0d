import { once } from "node:events";
import http from "node:http";
import { afterAll, beforeAll } from "vitest";
import { manifest } from "@/lib/sources/sample/builders";
import { kubeRayOperator, rayCluster, type RayOptions } from "@/lib/sources/sample/operators";
import type { Json } from "@/tests/support/cluster";
import { freePort } from "@/tests/support/process";
import { reconcileAll, startClusterFor } from "./cluster";
import { runPods } from "./kubelet";
import { startUpstream } from "./programs";
import type { Owner } from "./scenario";
import { installSite } from "./site";

/** A RayCluster in the namespace `ray`, with its Ingress on, as a user writes it. */
export function cluster(options: RayOptions = {}, name = "demo"): Json {
  return rayCluster(`ray/${name}`, options)[0];
}

/** Its Serve application comes up unless the name holds "stuck". */
export function service(name: string, options: RayOptions = {}, more: object = {}): Json {
  const ports = [
    { name: "dashboard", containerPort: 8265 },
    { name: "serve", containerPort: 8000 },
  ];
  const { metadata, spec } = cluster({ ports, ...options });
  const serveConfigV2 = "applications: [{name: app, import_path: app.main}]";
  const body = { spec: { serveConfigV2, rayClusterConfig: spec, ...more } };
  return manifest("ray.io/v1", "RayService", `ray/${name}`, body, metadata);
}

/** As the operator's HTTP proxy, it answers for every Ray dashboard, so that none is dialled. */
function dashboards(): http.Server {
  return http.createServer((request, response) => {
    const status = request.url?.includes("stuck") ? "DEPLOYING" : "RUNNING";
    response.end(JSON.stringify({ applications: { app: { status } } }));
  });
}

/** Runs this release for the enclosing suite. The result is filled in before its first test. */
export function useKubeRay(version: string): Owner {
  const owner = { program: `kuberay-${version}` } as Owner;
  const proxy = dashboards();
  beforeAll(async () => {
    const cluster = (owner.cluster = await startClusterFor(owner.program, [
      "deployment",
      "replicaset",
    ]));
    const [metricsPort, proxyPort] = [await freePort(), await freePort()];
    await once(proxy.listen(proxyPort, "127.0.0.1"), "listening");
    const flags = [
      `--kubeconfig=${cluster.kubeconfig}`,
      `--metrics-addr=127.0.0.1:${metricsPort}`,
      "--health-probe-bind-address=0",
      "--enable-leader-election=false",
    ];
    const env = { HTTP_PROXY: `http://127.0.0.1:${proxyPort}`, NO_PROXY: "", no_proxy: "" };
    cluster.programs.push(startUpstream(owner.program, flags, { env }));
    await installSite(cluster, kubeRayOperator(version));

    owner.kinds = [
      "IngressClass",
      "Node",
      "ConfigMap",
      "Deployment",
      "RayService",
      "RayCluster",
      "Ingress",
      "Service",
      "Pod",
      "EndpointSlice",
    ];
    owner.pass = async () => {
      await reconcileAll(cluster, "RayService", metricsPort);
      await reconcileAll(cluster, "RayCluster", metricsPort);
      await runPods(cluster);
    };
  });
  afterAll(async () => {
    await owner.cluster?.close();
    proxy.close();
  });
  return owner;
}
