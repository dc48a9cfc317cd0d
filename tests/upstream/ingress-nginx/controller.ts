import { execFileSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import pLimit from "p-limit";
import type { Observed } from "@/tests/differential/compare";
import { object, oneRuleIngress } from "@/tests/differential/objects";
import { startEcho, type Probe } from "@/tests/differential/wire";
import { startCluster, type Cluster, type Json } from "@/tests/support/cluster";
import { eventually, type Running } from "@/tests/support/process";
import { assertIsolated, upstreamPath } from "../support/programs";
import {
  argumentsOf,
  BACKENDS,
  configMapOf,
  LOGIN_PORT,
  makeBackdrop,
  POD_ADDRESS,
  PROGRAM,
  serviceWithSlice,
  type Setup,
} from "./backdrop";
import { startCallers } from "./callers";
import { makeContainer, type Container } from "./container";
import { createAll, nextSecond, removeAll } from "./store";

const TEST_FLAGS = [
  "--update-status=false",
  "--disable-leader-election",
  "--disable-sync-events",
  "--profiling=false",
  "--healthz-host=127.0.0.1",
  "--sync-rate-limit=5",
];

const TEST_CONFIG = {
  "worker-processes": "1",
  "max-worker-open-files": "4096",
  "max-worker-connections": "1024",
  "disable-access-log": "true",
  "error-log-path": "stderr",
  // Shows when workers start and stop.
  "main-snippet": "error_log stderr notice;",
};

export interface Served {
  /** `refused`: nginx would not load the configuration. `crashed`: the controller ended. */
  state: "serving" | "refused" | "crashed";
  log: string;
  container: Container;
  askAll(probes: Probe[]): Promise<Observed[]>;
}

export interface Site {
  cluster: Cluster;
  backdrop: Json[];
  /** Runs a new controller over what the cluster holds, so that no earlier run leaves a trace. */
  withController<T>(setup: Setup, use: (served: Served) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

function markerIngress({ flags }: Setup): Json {
  const host = "ready.test";
  const { metadata, spec, ...rest } = oneRuleIngress("", host, "/", {
    "kubernetes.io/ingress.class": flags["--ingress-class"] ?? "nginx",
  });
  return {
    ...rest,
    metadata: { ...metadata, namespace: "proxy" },
    spec: { rules: spec.rules, tls: [{ hosts: [host] }] },
  };
}

function hasOneWorker(log: string): boolean {
  const count = (text: string) => log.split(text).length - 1;
  return count("start worker process ") - count("gracefully shutting down") === 1;
}

export async function startSite(): Promise<Site> {
  assertIsolated();
  // The API server refuses endpoints in 127.0.0.0/8, so these become loopback addresses too.
  for (const range of [`${POD_ADDRESS}/32`, "10.96.0.0/12"])
    execFileSync("ip", ["address", "replace", range, "dev", "lo"]);
  const cluster = await startCluster();
  const { objects: backdrop, client } = await makeBackdrop();
  const echoes = await Promise.all(
    BACKENDS.map(({ namespace, name, port }) => startEcho(`${namespace}/${name}`, "0.0.0.0", port)),
  );
  const login = http.createServer(({ headers }, response) =>
    response.writeHead(headers["x-login"] ? 200 : 401).end(),
  );
  await once(login.listen(LOGIN_PORT, "127.0.0.1"), "listening");
  const pod = { spec: { containers: [{ name: "proxy", image: "proxy" }] } };
  await createAll(cluster, [
    ...backdrop,
    ...serviceWithSlice("proxy", "red", BACKENDS[0]!.port),
    object("v1", "Pod", { namespace: "proxy", name: "proxy" }, pod),
  ]);
  const setMarkerEndpoints = (endpoints: Json[]) =>
    cluster.patch("EndpointSlice", "proxy", "red", { endpoints });

  /** The controller reads Ingresses in order, so once it serves the last, it has read them all. */
  async function settle(controller: Running, setup: Setup) {
    const failure = () =>
      controller.child.exitCode !== null
        ? "crashed"
        : controller.stderr().includes("Unexpected failure reloading") && "refused";
    // nginx's own test of a configuration does not load the Lua, which may lack a library.
    const luaError = () => /init_by_lua\w* error.*/.exec(controller.stderr())?.[0];
    const until = async (holds: () => unknown) => {
      await eventually(async () => failure() || luaError() || (await holds()), {
        timeoutMs: 600_000,
      }).catch((cause) => Promise.reject(new Error(controller.stderr().slice(-4000), { cause })));
      if (luaError()) throw new Error(luaError());
    };

    await until(() => controller.stderr().includes("Starting NGINX process"));
    await createAll(cluster, [markerIngress(setup)]);
    const certificate = "http://127.0.0.1:10246/configuration/certs?hostname=ready.test";
    await until(async () => (await fetch(certificate)).ok && hasOneWorker(controller.stderr()));
    if (failure()) return failure() as Served["state"];

    await nextSecond();
    await setMarkerEndpoints([{ addresses: [POD_ADDRESS] }]);
    const callers = startCallers(client);
    const probe = { url: "https://ready.test/up" };
    await until(async () => (await callers.ask(probe)).upstream === "/up").finally(callers.close);
    return failure() || "serving";
  }

  return {
    cluster,
    backdrop,
    async withController(setup, use) {
      await setMarkerEndpoints([]);
      const configMap = configMapOf({ ...setup.config, ...TEST_CONFIG });
      await createAll(cluster, [configMap]);
      const container = makeContainer();
      const controller = container.start(upstreamPath(PROGRAM), [
        `--kubeconfig=${cluster.kubeconfig}`,
        ...TEST_FLAGS,
        ...argumentsOf(setup),
      ]);
      const callers = startCallers(client);
      const askAll = (probes: Probe[]) => pLimit(16).map(probes, (probe) => callers.ask(probe));
      try {
        const state = await settle(controller, setup);
        // It would go on trying.
        if (state !== "serving") await controller.stop("SIGKILL");
        return await use({ state, log: controller.stderr(), container, askAll });
      } finally {
        callers.close();
        await controller.stop("SIGKILL");
        await removeAll(cluster, [configMap, markerIngress(setup)]);
      }
    },
    async close() {
      for (const server of [...echoes, login]) server.close();
      await cluster.close();
    },
  };
}
