// npm run soak [-- MINUTES]: a dashboard lives through churn and random faults.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { FindingList } from "@/lib/diagnosis/types";
import type { RawObject } from "@/lib/snapshot/objects";
import { runCli } from "@/tests/support/cli";
import { startCluster } from "@/tests/support/cluster";
import { cutShort, expireWatch, startFaultProxy, type Exchange } from "@/tests/support/fault-proxy";
import { eventually } from "@/tests/support/process";
import { acquireTools, CLUSTER_TOOLS } from "../scripts/tools.js";
import {
  appOf,
  endpointSliceOf,
  evenShape,
  ingressOf,
  MISSING_PORT,
  serviceOf,
  type App,
} from "./apps";
import { create, populate, remove, replace } from "./kept-cluster";
import { median } from "./measure";
import { startDashboard, type FindingPage } from "./servers";
import { memory, printTable } from "./table";

const MINUTES = Number(process.argv[2] ?? 10);
const SHAPE = evenShape(1_000);
const MOST_GROWTH = 1.1;
/** Longer than a silent watch can go unnoticed, as a real Service would precede its Ingress. */
const SERVICE_LEAD_MS = 25_000;
/** Makes the dashboard print its live heap on a signal. */
const HEAP_PROBE =
  "process.on('SIGUSR2',()=>{gc();console.error('heap',process.memoryUsage().heapUsed)})";

acquireTools(CLUSTER_TOOLS);
const cluster = await startCluster();
await populate(cluster, SHAPE);
const proxy = await startFaultProxy(cluster);
const dashboard = await startDashboard(
  "test",
  ["--kubeconfig", cluster.kubeconfigFor("admin", { server: proxy.url })],
  {
    NODE_OPTIONS: `--expose-gc --import=data:text/javascript,${encodeURIComponent(HEAP_PROBE)}`,
  },
);

const end = Date.now() + MINUTES * 60_000;
const pick = <T>(items: readonly T[]): T => items[Math.floor(Math.random() * items.length)] as T;
const anyApp = (): App => appOf(SHAPE, 1 + Math.floor(Math.random() * SHAPE.apps));
const tally = { writes: 0, faults: 0, pages: 0, stalePages: 0 };

async function repeat(pauseMs: number, work: () => Promise<unknown>): Promise<void> {
  while (Date.now() < end) {
    await work();
    await sleep(pauseMs);
  }
}

/** Waits out a restart of the API server. */
async function write(action: () => Promise<void>): Promise<void> {
  await eventually(() => action().then(() => true));
  tally.writes++;
}

/** A restart can cut a write short after it was stored, so the next try must clear the way. */
async function createAnew(object: RawObject): Promise<void> {
  await removeIfThere(object);
  await create(cluster, object);
}

async function removeIfThere(object: RawObject): Promise<void> {
  await remove(cluster, object).catch((error: Error) => {
    if (!/: 404 /.test(error.message)) throw error;
  });
}

let lastSerial = SHAPE.apps;
async function comeAndGo(): Promise<void> {
  const app = { ...appOf(SHAPE, ++lastSerial), namespace: anyApp().namespace };
  const [backend, ingress] = [[serviceOf(app), endpointSliceOf(app)], [ingressOf(app)]];
  const steps = [
    [createAnew, backend],
    [createAnew, ingress],
    [removeIfThere, ingress],
    [removeIfThere, backend],
  ] as const;
  for (const [action, objects] of steps) {
    for (const object of objects) await write(() => action(object));
    await sleep(Math.min(SERVICE_LEAD_MS, Math.max(0, end - Date.now())));
  }
}

const isWatch = ({ isWatch }: Exchange): boolean => isWatch;
const all = (): boolean => true;
const anyKind = (): ((exchange: Exchange) => boolean) => {
  const chosen = pick([
    "ingresses",
    "services",
    "endpointslices",
    "deployments",
    "ingressclasses",
    "pods",
  ]);
  return ({ resource }) => resource === chosen;
};

function breaking(
  matches: (exchange: Exchange) => boolean,
  handle: (exchange: Exchange) => void,
  times?: number,
): void {
  proxy.inject(matches, handle, times);
  proxy.cut((exchange) => isWatch(exchange) && matches(exchange));
}

const FAULTS: (() => unknown)[] = [
  () => proxy.cut(all),
  () => proxy.silence(anyKind()),
  () => breaking(isWatch, expireWatch, 20),
  () => breaking(anyKind(), cutShort),
  () => breaking(anyKind(), ({ refuse }) => refuse(500)),
  () => breaking(anyKind(), ({ refuse }) => refuse(403)),
  () => breaking(all, ({ refuse }) => refuse(429, { "retry-after": "1" })),
  () => breaking(all, ({ refuse }) => refuse(401)),
  () => breaking(all, () => {}),
  () =>
    breaking(
      ({ url }) => url.searchParams.has("continue"),
      ({ refuse }) => refuse(410),
    ),
  () => cluster.stopApiServer().then(() => cluster.startApiServer()),
];

async function injectFault(): Promise<void> {
  await pick(FAULTS)();
  await sleep(Math.random() * 10_000);
  proxy.heal();
  proxy.log.length = 0;
  tally.faults++;
}

/** The churn causes one kind of fault and always leaves some, so anything else is a lie. */
async function inspectPage(): Promise<void> {
  const { findings, notChecked, connection } =
    await dashboard.json<FindingPage>("/findings?limit=200");
  const faults = findings.filter(({ severity }) => severity !== "info");
  assert.deepEqual(
    faults.filter(({ check }) => check !== "backend-port-missing"),
    [],
    "a false finding",
  );
  assert.ok(faults.length + notChecked.length > 0, 'a false "all healthy"');
  tally.pages++;
  if (connection === "stale") tally.stalePages++;
}

const writeChurn = (): Promise<void> => {
  const app = anyApp();
  const port = app.serial % 100 === 0 || Math.random() < 0.02 ? MISSING_PORT : 80;
  return write(() =>
    replace(
      cluster,
      Math.random() < 0.3 ? ingressOf(app, port) : endpointSliceOf(app, 2, tally.writes),
    ),
  );
};

await Promise.all([
  repeat(20, writeChurn),
  ...Array.from({ length: 20 }, (_, lane) => sleep(lane * 1000).then(() => repeat(0, comeAndGo))),
  repeat(6_000, injectFault),
  repeat(250, () => (Date.now() < end - 1000 ? inspectPage() : sleep(0))),
  repeat(5_000, async () => dashboard.program.child.kill("SIGUSR2")),
]);

const fresh: FindingList = JSON.parse(
  (await runCli(["check", "-o", "json", "--kubeconfig", cluster.kubeconfig])).stdout,
);
await eventually(async () => {
  const { findings, notChecked, connection } =
    await dashboard.json<FindingPage>("/findings?limit=1000");
  assert.deepEqual(
    { findings, notChecked, connection },
    { findings: fresh.findings, notChecked: fresh.notChecked, connection: "live" },
  );
  return true;
});

// The first quarter is the warm-up, in which code is loaded and compiled.
const heaps = [...dashboard.program.stderr().matchAll(/^heap (\d+)/gm)].map(
  ([, bytes]) => Number(bytes) / 2 ** 20,
);
const quarter = (index: number): number =>
  median(heaps.slice((heaps.length * index) / 4, (heaps.length * (index + 1)) / 4));
printTable(
  `Soak, ${MINUTES} minutes at 1,000 Ingresses`,
  ["Measure", "Result"],
  [
    ["Writes and faults", `${tally.writes} and ${tally.faults}`],
    [
      "Pages inspected, none with a false finding",
      `${tally.pages}, of which ${tally.stalePages} stale`,
    ],
    ["Live heap, median of each quarter", [0, 1, 2, 3].map(quarter).map(memory).join(", ")],
    ["Final findings, equal to a fresh `check`", String(fresh.findings.length)],
  ],
);
await dashboard.program.stop();
proxy.close();
await cluster.close();
assert.ok(quarter(3) <= quarter(1) * MOST_GROWTH, "the heap grew");
