import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Trace } from "@/lib/routing/types";
import { qualifiedName } from "@/lib/snapshot/refs";
import { CLI } from "@/tests/support/cli";
import type { Cluster } from "@/tests/support/cluster";
import { appOf, evenShape, type Shape } from "./apps";
import { assertPlantedFaults, check, kubectl } from "./commands";
import { HTTP_ROUTES } from "./gateway-apps";
import { BENCH_FOLDER, keptCluster, type Layout } from "./kept-cluster";
import { compare, median, peakMemoryMb, type Command, type Cost } from "./measure";
import { PRODUCTION } from "./production-apps";
import { launchDashboard, untilLive, type FindingPage } from "./servers";
import { slowLink } from "./slow-link";
import { duration, memory, printTable, printTargets, times, type Target } from "./table";

const SHAPE = evenShape(10_000);
const LATENCY_MS = 80;
const RUNS = 5;

const BACKENDS = ["/api/v1/services", "/apis/discovery.k8s.io/v1/endpointslices"];
const WORKLOADS = "/apis/apps/v1/deployments";

interface Scenario {
  layout: Layout;
  /** What kubectl lists. */
  resource: string;
  scheme: string;
  /** What a whole check cannot do without. */
  lists: string[];
}

const OF_INGRESSES: Scenario = {
  layout: PRODUCTION,
  resource: "ingress",
  scheme: "https",
  lists: [
    "/apis/networking.k8s.io/v1/ingresses",
    ...BACKENDS,
    WORKLOADS,
    "/api/v1/secrets?fieldSelector=type%3Dkubernetes.io/tls",
  ],
};

const OF_HTTP_ROUTES: Scenario = {
  layout: HTTP_ROUTES,
  resource: "httproute",
  scheme: "http",
  lists: ["/apis/gateway.networking.k8s.io/v1/httproutes", ...BACKENDS, WORKLOADS],
};

const outputOf = (name: string): string => path.join(BENCH_FOLDER, `${name}.json`);

async function commandCosts(
  cluster: Cluster,
  kubeconfig: string,
  { resource, scheme, lists }: Scenario,
): Promise<Record<"listing" | "floor" | "trace" | "namespace" | "check", Cost>> {
  // Its namespace holds a planted fault.
  const app = appOf(SHAPE, SHAPE.apps / 2 - 1);
  const source = ["--kubeconfig", kubeconfig];
  const url = `${scheme}://${app.host}/api/items`;
  const listing = kubectl(cluster, ["get", resource, "-A", ...source]);
  const floor = path.join(import.meta.dirname, "download-floor.js");
  const commands = {
    listing,
    floor: { words: [process.execPath, floor, kubeconfig, ...lists] },
    trace: {
      words: [process.execPath, CLI, "trace", url, "-o", "json", ...source],
      output: outputOf("trace"),
    },
    namespace: { ...check("-n", app.namespace, ...source), output: outputOf("namespace") },
    check: check(...source),
  } satisfies Record<string, Command>;

  // Unmeasured: it fills kubectl's discovery cache, and waits for the API server to warm up.
  await compare(1, { listing });
  const costs = await compare(RUNS, commands);
  const [trace] = JSON.parse(readFileSync(outputOf("trace"), "utf8")) as Trace[];
  assert.equal(trace?.service, qualifiedName(app));
  assertPlantedFaults(SHAPE, outputOf("namespace"), app.namespace);
  assertPlantedFaults(SHAPE);
  return costs;
}

/** From starting `serve` until the overview holds every planted fault. */
async function firstPage(
  kubeconfig: string,
  shape: Shape,
): Promise<Record<"first" | "whole", Cost>> {
  const runs: Record<"first" | "whole", Cost>[] = [];
  for (let run = 0; run < RUNS; run++) {
    const began = performance.now();
    const dashboard = await launchDashboard("test", ["--kubeconfig", kubeconfig]);
    const spent = (): Cost => ({
      ms: performance.now() - began,
      mb: peakMemoryMb(dashboard.program.child.pid),
    });
    const { counts } = await dashboard.json<FindingPage>("/views/overview");
    const first = spent();
    assert.equal(counts.error, shape.apps / 100);
    await untilLive(dashboard);
    runs.push({ first, whole: spent() });
    await dashboard.program.stop();
  }
  const middle = (stage: "first" | "whole"): Cost => ({
    ms: median(runs.map((each) => each[stage].ms)),
    mb: median(runs.map((each) => each[stage].mb)),
  });
  return { first: middle("first"), whole: middle("whole") };
}

async function printColdReads(
  title: string,
  cluster: Cluster,
  scenario: Scenario,
  server = cluster.url,
): Promise<void> {
  console.error(`Measuring ${title}…`);
  const kubeconfig = cluster.kubeconfigFor("admin", { server });
  const costs = await commandCosts(cluster, kubeconfig, scenario);
  const dashboard = await firstPage(kubeconfig, SHAPE);
  const target = (work: string, { ms }: Cost, most: number): Target => ({
    work,
    measured: ms,
    baseline: costs.listing.ms,
    against: `\`kubectl get ${scenario.resource} -A\``,
    most,
  });
  printTargets(title, [
    target("`trace`, cold", costs.trace, 1.25),
    target("`check -n`, cold", costs.namespace, 1.25),
    target("`check`, cold", costs.check, 3),
    target("The dashboard's first findings", dashboard.first, 1.5),
  ]);
  const rows: [string, Cost][] = [
    ["The download floor of `check`", costs.floor],
    ["`check`", costs.check],
    ["`trace`", costs.trace],
    ["The dashboard, with every kind read and checked", dashboard.whole],
  ];
  printTable(
    `${title}: floor and memory`,
    ["Work", "Time", "Against kubectl", "Peak memory"],
    rows.map(([work, { ms, mb }]) => [
      work,
      duration(ms),
      times(ms / costs.listing.ms),
      memory(mb),
    ]),
  );
}

/** The headline: on loopback, and as far away as a cluster in another region. */
export async function printProduction(parts: readonly string[]): Promise<void> {
  const cluster = await keptCluster(SHAPE, OF_INGRESSES.layout);
  const link = await slowLink(cluster.url, LATENCY_MS);
  try {
    const title = "10,000 production apps";
    if (parts.includes("production")) await printColdReads(title, cluster, OF_INGRESSES);
    if (parts.includes("latency"))
      await printColdReads(`${title}, ${LATENCY_MS} ms away`, cluster, OF_INGRESSES, link.url);
  } finally {
    link.close();
    await cluster.close();
  }
}

export async function printHttpRoutes(): Promise<void> {
  const cluster = await keptCluster(SHAPE, OF_HTTP_ROUTES.layout);
  await printColdReads("10,000 HTTPRoutes", cluster, OF_HTTP_ROUTES).finally(() => cluster.close());
}
