import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import type { Cluster } from "@/tests/support/cluster";
import { findChromium } from "@/tests/support/tools";
import {
  appOf,
  endpointSliceOf,
  ingressOf,
  isFaulty,
  MISSING_PORT,
  type App,
  type Shape,
} from "./apps";
import { inParallel, replace } from "./kept-cluster";
import { latencies, median, p95, timed } from "./measure";
import { startWebhook, type Dashboard, type FindingPage, type Webhook } from "./servers";

const REQUESTS = 200;
const ROLLOUT = { perSecond: 200, seconds: 15 };
const TABS = { count: 50, seconds: 20 };

/** A different app each time, so that no answer is simply repeated. */
export function healthyApp(shape: Shape, index: number): App {
  const app = appOf(shape, 1 + ((index * 37) % shape.apps));
  return isFaulty(app) ? appOf(shape, app.serial - 1) : app;
}

export const findingsPage = (dashboard: Dashboard): Promise<FindingPage> =>
  dashboard.json("/findings?limit=50");

export async function findingsP95(dashboard: Dashboard): Promise<number> {
  return p95(await latencies(REQUESTS, () => findingsPage(dashboard)));
}

export async function traceApp(dashboard: Dashboard, app: App, scheme: string): Promise<void> {
  const { host, prefix, namespace, name } = app;
  const [trace] = await dashboard.json<{ service: string }[]>(
    `/trace?url=${scheme}://${host}${prefix}/api/items`,
  );
  assert.equal(trace?.service, `${namespace}/${name}`);
}

export async function traceP95(dashboard: Dashboard, shape: Shape): Promise<number> {
  return p95(
    await latencies(REQUESTS, (index) => traceApp(dashboard, healthyApp(shape, index), "http")),
  );
}

export async function previewMedian(dashboard: Dashboard): Promise<number> {
  const { findings } = await findingsPage(dashboard);
  const fixable = findings.filter(({ fixes }) => fixes.length > 0).slice(0, 5);
  const times = await latencies(fixable.length, async (index) => {
    const finding = fixable[index];
    const preview = await dashboard.json<{ resolves: string[] }>("/repairs/preview", {
      fix: finding?.fixes[0]?.id,
    });
    assert.deepEqual(preview.resolves, [finding?.id]);
  });
  return median(times);
}

export async function reviewWrongPort(webhook: Webhook, app: App): Promise<void> {
  const warnings = await webhook.review(ingressOf(app), ingressOf(app, MISSING_PORT));
  assert.match(warnings.join(), new RegExp(String(MISSING_PORT)));
}

export async function admissionP95(cluster: Cluster, shape: Shape): Promise<number> {
  const webhook = await startWebhook(["--kubeconfig", cluster.kubeconfig]);
  const times = await latencies(REQUESTS, (index) =>
    reviewWrongPort(webhook, healthyApp(shape, index)),
  );
  await webhook.program.stop();
  return p95(times);
}

/** From sending an edit to the API server until a real browser shows the finding. */
export async function editToScreenMedian(
  cluster: Cluster,
  dashboard: Dashboard,
  shape: Shape,
): Promise<number> {
  const app = appOf(shape, 1);
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-background-networking", "--disable-component-update", "--no-pings"],
  });
  try {
    const page = await browser.newPage();
    await page.goto(`${dashboard.link}&namespace=${app.namespace}`);
    const shows = (wanted: boolean): Promise<unknown> =>
      page.waitForFunction(
        ([text, wanted]) => document.body.innerText.includes(String(text)) === wanted,
        [MISSING_PORT, wanted],
      );
    const times: number[] = [];
    for (let edit = 0; edit < 7; edit++) {
      await sleep(1500);
      times.push(
        await timed(() =>
          Promise.all([replace(cluster, ingressOf(app, MISSING_PORT)), shows(true)]),
        ),
      );
      await replace(cluster, ingressOf(app));
      await shows(false);
    }
    return median(times);
  } finally {
    await replace(cluster, ingressOf(app));
    await browser.close();
  }
}

/** Pages of findings are asked for ten times a second while EndpointSlices change. */
export async function duringRollout(
  cluster: Cluster,
  dashboard: Dashboard,
  shape: Shape,
): Promise<{ perSecond: number; p95: number }> {
  const changes = Array.from({ length: ROLLOUT.perSecond * ROLLOUT.seconds }, (_, index) => index);
  const began = performance.now();
  // The kept cluster remembers earlier rollouts, and a write that changes nothing sends no event.
  const revision = Date.now() % 1_000_000;
  let perSecond = 0;
  const rollout = inParallel(changes, async (index) => {
    await sleep(Math.max(0, began + (index * 1000) / ROLLOUT.perSecond - performance.now()));
    await replace(
      cluster,
      endpointSliceOf(appOf(shape, 1 + (index % shape.apps)), 2, revision + index),
    );
  }).finally(() => (perSecond = (changes.length * 1000) / (performance.now() - began)));

  const times: number[] = [];
  while (perSecond === 0) {
    times.push(await timed(() => findingsPage(dashboard)));
    await sleep(100);
  }
  await rollout;
  return { perSecond, p95: p95(times) };
}

/** What the API server has served, by its own count, apart from its internal leases. */
async function requestsServed(cluster: Cluster): Promise<number> {
  const metrics: string = await cluster.must("GET", "/metrics");
  const counters = metrics
    .split("\n")
    .filter((line) => line.startsWith("apiserver_request_total{") && !line.includes('"leases"'));
  return counters.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

/** Each tab holds the stream of notices open and loads a page of findings every second. */
export async function requestsPerSecond(
  cluster: Cluster,
  dashboard: Dashboard,
  withTabs: boolean,
): Promise<number> {
  const closing = new AbortController();
  const tab = async (): Promise<void> => {
    await dashboard.fetch("/events", undefined, { signal: closing.signal });
    for (let second = 0; second < TABS.seconds; second++)
      await Promise.all([findingsPage(dashboard), sleep(1000)]);
  };
  const before = await requestsServed(cluster);
  const ms = await timed(() =>
    Promise.all([
      sleep(TABS.seconds * 1000),
      ...Array.from({ length: withTabs ? TABS.count : 0 }, tab),
    ]),
  );
  closing.abort();
  return (((await requestsServed(cluster)) - before) * 1000) / ms;
}
