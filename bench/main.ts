// npm run bench [-- PART…]. Tables go to stdout as Markdown, and progress to stderr.
import { mkdirSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import type { Cluster } from "@/tests/support/cluster";
import { acquireChromium, acquireTools, CLUSTER_TOOLS } from "../scripts/tools.js";
import { evenShape } from "./apps";
import { printHttpRoutes, printProduction } from "./cold-reads";
import { coldCheck, demoTargets, dumpCost, fileTarget, keptDump } from "./commands";
import { printHeavyInput } from "./heavy-input";
import { printJobs } from "./jobs";
import { BENCH_FOLDER, keptCluster, PLAIN } from "./kept-cluster";
import { printLopsided } from "./lopsided";
import { peakMemoryMb, type Cost } from "./measure";
import { printMigration } from "./migration";
import * as pages from "./pages";
import { startDashboard } from "./servers";
import { duration, memory, printTable, printTargets, type Target } from "./table";

const PARTS = [
  "production",
  "latency",
  "httproutes",
  "jobs",
  "long-jobs",
  "check",
  "pages",
  "files",
  "demo",
  "lopsided",
  "heavy-input",
  "migrate",
];
const [SMALL, LARGE] = [evenShape(1_000), evenShape(10_000)];
const LISTING = "`kubectl get ingress -A`";

async function withCluster<T>(
  shape: typeof SMALL,
  use: (cluster: Cluster) => Promise<T>,
): Promise<T> {
  console.error(`Measuring ${shape.apps} apps…`);
  const cluster = await keptCluster(shape, PLAIN);
  return use(cluster).finally(() => cluster.close());
}

function checkTargets(listing: Cost, large: Cost, small: Cost, dump: Cost): Target[] {
  const atTenth = "at 1,000 Ingresses";
  return [
    {
      work: "`check`, cold",
      measured: large.ms,
      baseline: listing.ms,
      against: LISTING,
      most: 1.25,
    },
    {
      work: "Its peak memory",
      measured: large.mb,
      baseline: dump.mb,
      against: "kubectl's JSON dump",
      most: 1 / 3,
      format: memory,
    },
    {
      work: "Ten times the objects: time",
      measured: large.ms,
      baseline: small.ms,
      against: atTenth,
      most: 12,
    },
    {
      work: "Ten times the objects: memory",
      measured: large.mb,
      baseline: small.mb,
      against: atTenth,
      most: 12,
      format: memory,
    },
  ];
}

async function pageTargets(
  cluster: Cluster,
  listing: Cost,
  underLoad: string[][],
): Promise<Target[]> {
  const target = (work: string, measured: number, share: number): Target => ({
    work,
    measured,
    baseline: listing.ms,
    against: LISTING,
    most: 1 / share,
  });
  const admission = await pages.admissionP95(cluster, LARGE);
  const dashboard = await startDashboard("test", ["--kubeconfig", cluster.kubeconfig]);
  const targets = [
    target("A page of findings, p95", await pages.findingsP95(dashboard), 50),
    target("A trace, p95", await pages.traceP95(dashboard, LARGE), 50),
    target("An admission review, p95", admission, 50),
    target("A preview", await pages.previewMedian(dashboard), 10),
    target(
      "One edit, until it is on screen",
      await pages.editToScreenMedian(cluster, dashboard, LARGE),
      4,
    ),
  ];
  for (const withTabs of [false, true]) {
    const rate = await pages.requestsPerSecond(cluster, dashboard, withTabs);
    underLoad.push([
      `API server requests a second, with ${withTabs ? "fifty tabs" : "no tab"} open`,
      rate.toFixed(1),
    ]);
  }
  const rollout = await pages.duringRollout(cluster, dashboard, LARGE);
  underLoad.push(
    [
      `A page of findings, p95, while ${rollout.perSecond.toFixed(0)} EndpointSlices change a second`,
      duration(rollout.p95),
    ],
    [
      "The dashboard's peak memory through all of this",
      memory(peakMemoryMb(dashboard.program.child.pid)),
    ],
  );
  await dashboard.program.stop();
  return targets;
}

async function main(parts: string[]): Promise<void> {
  const load = loadavg()[0] ?? 0;
  const machine = `${cpus().length} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`;
  console.log(`${machine}. Load average at the start: ${load.toFixed(1)}.`);
  if (load > cpus().length / 2) console.log("The machine is busy, so these figures are not clean.");

  if (parts.includes("production") || parts.includes("latency")) await printProduction(parts);
  if (parts.includes("httproutes")) await printHttpRoutes();
  if (parts.includes("jobs")) await printJobs("jobs");
  if (parts.includes("long-jobs")) await printJobs("long-jobs");

  const targets: Target[] = [];
  const underLoad: string[][] = [];
  if (["check", "pages", "files"].some((part) => parts.includes(part))) {
    const small =
      parts.includes("check") && (await withCluster(SMALL, (cluster) => coldCheck(cluster, SMALL)));
    const { dumps, coldMs } = await withCluster(LARGE, async (cluster) => {
      const { listing, check } = await coldCheck(cluster, LARGE);
      if (small)
        targets.push(...checkTargets(listing, check, small.check, await dumpCost(cluster)));
      if (parts.includes("pages"))
        targets.push(...(await pageTargets(cluster, listing, underLoad)));
      const dumps = parts.includes("files")
        ? [await keptDump(cluster, "json"), await keptDump(cluster, "yaml")]
        : [];
      return { dumps, coldMs: check.ms };
    });
    for (const dump of dumps) targets.push(await fileTarget(dump, LARGE, coldMs));
    if (small) {
      const rows = [
        [LISTING, small.listing],
        ["`check`, cold", small.check],
      ] as const;
      printTable(
        "1,000 Ingresses",
        ["Work", "Time", "Peak memory"],
        rows.map(([work, { ms, mb }]) => [work, duration(ms), memory(mb)]),
      );
    }
  }
  if (parts.includes("demo")) targets.push(...(await demoTargets()));
  if (targets.length > 0) printTargets("10,000 Ingresses", targets);
  if (underLoad.length > 0)
    printTable("Under load, at 10,000 Ingresses", ["Measure", "Result"], underLoad);
  if (parts.includes("lopsided")) await printLopsided();
  if (parts.includes("heavy-input")) await printHeavyInput();
  if (parts.includes("migrate"))
    await withCluster(SMALL, (cluster) => printMigration(cluster, SMALL));
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
if (!chosen.every((part) => PARTS.includes(part))) {
  console.error(`usage: npm run bench [-- PART…], where a part is one of: ${PARTS.join(", ")}`);
  process.exit(2);
}
acquireTools(CLUSTER_TOOLS);
if (chosen.includes("pages")) acquireChromium();
mkdirSync(BENCH_FOLDER, { recursive: true });
await main(chosen);
