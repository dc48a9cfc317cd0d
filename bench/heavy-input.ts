import { writeFileSync } from "node:fs";
import path from "node:path";
import yaml from "js-yaml";
import type { RawObject } from "@/lib/snapshot/objects";
import { CLI } from "@/tests/support/cli";
import {
  HEAVY_INPUTS,
  heavyInput,
  ordinaryIngresses,
  REFUSED,
  SURROUNDINGS,
} from "@/tests/support/heavy-inputs";
import { check } from "./commands";
import { BENCH_FOLDER } from "./kept-cluster";
import { costOf, timed, type Command } from "./measure";
import { startDashboard, startWebhook, type Dashboard, type Webhook } from "./servers";
import { duration, memory, printTable } from "./table";

const YARDSTICK = "3,000 ordinary Ingresses";

/** A regression must fail here, and not take the machine's memory. */
const CAP = { NODE_OPTIONS: "--max-old-space-size=1024" };

function asFiles(name: string, ...texts: string[]): string[] {
  const file = path.join(BENCH_FOLDER, `${name}.yaml`);
  writeFileSync(file, [SURROUNDINGS, ...texts].join("\n---\n"));
  return ["-f", file, "--complete"];
}

/** Of the first object, as the API server sends it: with no alias left. */
function reviewTime(webhook: Webhook, text: string): Promise<number> {
  const object = yaml.load(text.split("\n---\n", 1)[0] ?? "") as RawObject;
  return timed(() => webhook.review({ ...object, spec: {} }, object));
}

async function measure(
  text: string,
  refused: boolean,
  dashboard: Dashboard,
  webhook: Webhook,
): Promise<{ ms: (number | undefined)[]; mb: number }> {
  const flags = asFiles("heavy-input", text);
  const capped = (command: Command): Command => ({
    ...command,
    env: CAP,
    ...(refused && { exitCode: 2 }),
  });
  const checked = await costOf(capped(check(...flags)));
  const reported = await costOf(
    capped({ words: [process.execPath, CLI, "report", "-o", "json", ...flags] }),
  );
  const validated = await timed(() => dashboard.json("/validate", { manifests: text }));
  const reviewed = refused ? undefined : await reviewTime(webhook, text);
  return {
    ms: [checked.ms, reported.ms, validated, reviewed],
    mb: Math.max(checked.mb, reported.mb),
  };
}

/** Each way in is held to its own time for the yardstick, and the webhook to that of `check`. */
export async function printHeavyInput(): Promise<void> {
  const source = asFiles("surroundings");
  const dashboard = await startDashboard("files", source, CAP);
  const webhook = await startWebhook(source);
  const ordinary = await measure(ordinaryIngresses(3_000), false, dashboard, webhook);
  const targets = ordinary.ms.with(-1, ordinary.ms[0]);
  const rowOf = (name: string, { ms, mb }: typeof ordinary): string[] => [
    name,
    ...ms.map((each) => (each === undefined ? "" : duration(each))),
    memory(mb),
    ms.every((each = 0, door) => each <= (targets[door] ?? 0)) ? "yes" : "**no**",
  ];
  const rows = [rowOf(YARDSTICK, ordinary).with(-1, "")];
  for (const name of HEAVY_INPUTS)
    rows.push(rowOf(name, await measure(heavyInput(name), name in REFUSED, dashboard, webhook)));
  await Promise.all([dashboard.program.stop(), webhook.program.stop()]);
  printTable(
    "Heavy input",
    ["Input", "`check -f`", "`report`", "Validate", "Webhook", "The CLI's peak memory", "Sooner"],
    rows,
  );
}
