import assert from "node:assert/strict";
import { dump } from "js-yaml";
import type { RawObject } from "@/lib/snapshot/objects";
import type { Cluster } from "@/tests/support/cluster";
import { eventually } from "@/tests/support/process";
import { appOf, evenShape, ingressOf, MISSING_PORT } from "./apps";
import { kubectl } from "./commands";
import { keptCluster } from "./kept-cluster";
import { meanwhile, type Meanwhile } from "./meanwhile";
import { compare } from "./measure";
import { findingsPage, healthyApp, reviewWrongPort, traceApp } from "./pages";
import { PRODUCTION } from "./production-apps";
import {
  launchDashboard,
  startWebhook,
  type Dashboard,
  type FindingPage,
  type Webhook,
} from "./servers";
import { duration, memory, printTable } from "./table";

const SHAPE = evenShape(10_000);
const MOST = { healthMs: 250, shareOfListing: 1 / 50, mb: 1024 };

/** The heap that Node allows itself in a container of 1 GiB. With more, it collects garbage later. */
const AS_IN_THE_CHART = { NODE_OPTIONS: "--max-old-space-size=512 --max-semi-space-size=4" };

type Work = readonly [name: string, run: (dashboard: Dashboard) => Promise<unknown>];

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
      dashboard.job("/reports", { namespace: appOf(SHAPE, 1).namespace, format: "html" }),
  ],
  [
    "`diff` of a change to every host",
    (dashboard) => dashboard.job("/diff", { delete: ["IngressClass/nginx"] }),
  ],
];

/** These take minutes each. */
const LONG_JOBS: Work[] = [
  ["The controller comparison", (dashboard) => dashboard.job("/views/comparison?provider=nginx")],
  ["`migrate --gateway-class eg`", (dashboard) => dashboard.job("/migrate?gatewayClass=eg")],
  ["`migrate --to traefik`", (dashboard) => dashboard.job("/migrate?to=traefik")],
];

/** Each is too much for a slice, so it goes to the job process. */
async function wideReviews(webhook: Webhook): Promise<void> {
  for (let round = 0; round < 10; round++) {
    const apps = Array.from({ length: 200 }, (_, index) => appOf(SHAPE, 200 * round + index + 1));
    const rules = apps.flatMap((app) => {
      const { spec } = ingressOf({ ...app, prefix: "/wide" }, MISSING_PORT);
      return (spec as { rules: object[] }).rules.map((rule) => ({
        ...rule,
        host: `wide-${app.host}`,
      }));
    });
    const wide = { ...newIngress(round + 1), spec: { ingressClassName: "nginx", rules } };
    assert.notDeepEqual(await webhook.review({ ...wide, spec: {} }, wide), []);
  }
}

async function dashboardRows(
  cluster: Cluster,
  works: Work[],
  add: (row: Meanwhile) => void,
): Promise<void> {
  const flags = ["--kubeconfig", cluster.kubeconfig];
  const dashboard = await launchDashboard("test", flags, AS_IN_THE_CHART);
  const pages = [
    () => findingsPage(dashboard),
    (turn: number) => traceApp(dashboard, healthyApp(SHAPE, turn), "https"),
  ];
  try {
    for (const work of [LOADING, ...works])
      add(
        await meanwhile(
          dashboard,
          work[0],
          () => work[1](dashboard),
          work === LOADING ? [] : pages,
        ),
      );
  } finally {
    await dashboard.program.stop();
  }
}

async function webhookRow(cluster: Cluster): Promise<Meanwhile> {
  const webhook = await startWebhook(["--kubeconfig", cluster.kubeconfig], AS_IN_THE_CHART);
  const ordinary = (turn: number): Promise<void> =>
    reviewWrongPort(webhook, healthyApp(SHAPE, turn));
  try {
    await ordinary(0);
    const name = "The webhook, ten reviews of an Ingress with 200 hosts";
    return await meanwhile(webhook, name, () => wideReviews(webhook), [ordinary]);
  } finally {
    await webhook.program.stop();
  }
}

export async function printJobs(part: "jobs" | "long-jobs"): Promise<void> {
  const cluster = await keptCluster(SHAPE, PRODUCTION);
  const { listing } = await compare(3, { listing: kubectl(cluster, ["get", "ingress", "-A"]) });
  const mostRequestMs = listing.ms * MOST.shareOfListing;
  const rows: string[][] = [];
  const add = ({ name, ms, healthMs, requestMs, mb }: Meanwhile): void =>
    void rows.push([
      name,
      duration(ms),
      duration(healthMs),
      requestMs === undefined ? "" : duration(requestMs),
      memory(mb),
      healthMs > MOST.healthMs || (requestMs ?? 0) > mostRequestMs || mb > MOST.mb
        ? "**no**"
        : "yes",
    ]);
  try {
    await dashboardRows(cluster, part === "jobs" ? JOBS : LONG_JOBS, add);
    if (part === "jobs") add(await webhookRow(cluster));
  } finally {
    const targets = [
      "The targets",
      "",
      duration(MOST.healthMs),
      duration(mostRequestMs),
      memory(MOST.mb),
      "",
    ];
    printTable(
      "Heavy jobs, on 10,000 production apps",
      ["Work", "Time", "Health check, slowest", "Other requests, p95", "Peak memory", "Met"],
      [targets, ...rows],
    );
    await cluster.close();
  }
}
