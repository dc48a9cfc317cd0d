import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { dump } from "js-yaml";
import type { RawObject } from "@/lib/snapshot/objects";
import { eventually } from "@/tests/support/process";
import { appOf, evenShape, ingressOf } from "./apps";
import { keptCluster } from "./kept-cluster";
import { familyMemoryMb, p95, timed } from "./measure";
import { PRODUCTION } from "./production-apps";
import { launchDashboard, type Dashboard, type FindingPage } from "./servers";
import { duration, memory, printTable } from "./table";

const SHAPE = evenShape(10_000);
const BETWEEN_REQUESTS_MS = 50;
const MOST = { healthMs: 250, mb: 1024 };

/** The heap that Node allows itself in a container of 1 GiB. With more, it collects garbage later. */
const AS_IN_THE_CHART = { NODE_OPTIONS: "--max-old-space-size=512" };

type Work = readonly [name: string, run: (dashboard: Dashboard) => Promise<unknown>];

/** Reads a reply of any length to its end. */
async function drain(reply: Promise<Response>): Promise<void> {
  await (await reply).body?.pipeTo(new WritableStream());
}

/** A second Ingress for an app, on a host of its own. */
function newIngress(serial: number): RawObject {
  const app = appOf(SHAPE, serial);
  const { apiVersion, kind, spec } = ingressOf({ ...app, host: `new-${app.host}`, prefix: "" }, 80);
  return {
    apiVersion,
    kind,
    metadata: { name: `new-${app.name}`, namespace: app.namespace },
    spec,
  };
}

function validation(count: number): Work {
  const manifests = Array.from({ length: count }, (_, index) => dump(newIngress(3 * index + 1)));
  return [
    `Validate, ${count.toLocaleString("en")} new Ingresses`,
    async (dashboard) => {
      const body = { manifests: manifests.join("---\n") };
      const reply = await dashboard.json<{ objects: number }>("/validate?brief=true", body);
      assert.equal(reply.objects, count);
    },
  ];
}

const LOADING: Work = [
  "Loading, and the first diagnosis",
  (dashboard) =>
    eventually(async () => {
      const { connection, counts } = await dashboard.json<FindingPage>("/findings?limit=1");
      return connection === "live" && counts.error === SHAPE.apps / 100;
    }),
];

const JOBS: Work[] = [
  // The first job also starts the job process, which would hide how the next two grow.
  validation(300),
  validation(1_500),
  validation(3_000),
  [
    "A report on the whole cluster, refused",
    (dashboard) => assert.rejects(dashboard.fetch("/reports", {}), /413.*Share one namespace/),
  ],
  [
    "A report on one namespace",
    (dashboard) =>
      drain(dashboard.fetch("/reports", { namespace: appOf(SHAPE, 1).namespace, format: "html" })),
  ],
  [
    "`diff` of a change to every host",
    (dashboard) => drain(dashboard.fetch("/diff", { delete: ["IngressClass/nginx"] })),
  ],
];

/** These take minutes each. */
const LONG_JOBS: Work[] = [
  ["The controller comparison", (dashboard) => dashboard.json("/views/comparison?provider=nginx")],
  [
    "`migrate --gateway-class eg`",
    (dashboard) => drain(dashboard.fetch("/migrate?gatewayClass=eg")),
  ],
  ["`migrate --to traefik`", (dashboard) => drain(dashboard.fetch("/migrate?to=traefik"))],
];

/** While the work runs, asks for the health check and a page in turn, and samples the memory. */
async function rowOf(dashboard: Dashboard, work: Work): Promise<string[]> {
  const [name, run] = work;
  console.error(`${name}…`);
  const [health, pages]: [number[], number[]] = [[], []];
  let [mb, isRunning] = [0, true];
  const watching = (async (): Promise<void> => {
    while (isRunning) {
      health.push(await timed(() => drain(fetch(new URL("/api/health", dashboard.link)))));
      if (work !== LOADING) pages.push(await timed(() => dashboard.json("/findings?limit=50")));
      mb = Math.max(mb, familyMemoryMb(dashboard.program.child.pid));
      await sleep(BETWEEN_REQUESTS_MS);
    }
  })();
  let isStopped = false;
  const noteStop = (error: Error): void => {
    isStopped = /stopped at its limit/.test(error.message);
    if (!isStopped) throw error;
  };
  const ms = await timed(() => run(dashboard).catch(noteStop)).finally(() => (isRunning = false));
  await watching;
  const slowest = Math.max(...health);
  return [
    isStopped ? `${name}, **stopped at its limit**` : name,
    duration(ms),
    duration(slowest),
    pages.length > 0 ? duration(p95(pages)) : "",
    memory(mb),
    slowest > MOST.healthMs || mb > MOST.mb ? "**no**" : "yes",
  ];
}

export async function printJobs(part: "jobs" | "long-jobs"): Promise<void> {
  const works = part === "jobs" ? JOBS : LONG_JOBS;
  const cluster = await keptCluster(SHAPE, PRODUCTION);
  const rows: string[][] = [];
  try {
    const dashboard = await launchDashboard(
      "test",
      ["--kubeconfig", cluster.kubeconfig],
      AS_IN_THE_CHART,
    );
    for (const work of [LOADING, ...works]) rows.push(await rowOf(dashboard, work));
    await dashboard.program.stop();
  } finally {
    printTable(
      "Heavy jobs, on 10,000 production apps",
      [
        "Work",
        "Time",
        "Health check, slowest",
        "Findings, p95",
        "Peak memory",
        "Within 250 ms and 1 GiB",
      ],
      rows,
    );
    await cluster.close();
  }
}
