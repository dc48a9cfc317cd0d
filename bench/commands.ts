import assert from "node:assert/strict";
import { existsSync, readFileSync, renameSync } from "node:fs";
import path from "node:path";
import type { FindingList } from "@/lib/diagnosis/types";
import { qualifiedName } from "@/lib/snapshot/refs";
import { CLI } from "@/tests/support/cli";
import type { Cluster } from "@/tests/support/cluster";
import { toolPath } from "@/tests/support/tools";
import { appsOf, isFaulty, type Shape } from "./apps";
import { BENCH_FOLDER } from "./kept-cluster";
import { compare, costOf, type Command, type Cost } from "./measure";
import type { Target } from "./table";

const RESULT = path.join(BENCH_FOLDER, "check.json");
const DUMP = ["get", "ingress,svc,endpointslices", "-A", "-o"];

export function check(...flags: string[]): Command {
  return {
    words: [process.execPath, CLI, "check", "-o", "json", ...flags],
    output: RESULT,
    exitCode: 1,
  };
}

export function kubectl(cluster: Cluster, args: string[], output?: string): Command {
  const flags = [
    "--kubeconfig",
    cluster.kubeconfig,
    "--cache-dir",
    path.join(cluster.dir, "kubectl"),
  ];
  return { words: [toolPath("kubectl"), ...flags, ...args], output };
}

/** A fast wrong answer is worth nothing. Call it after `check` has run. */
export function assertPlantedFaults(shape: Shape, file = RESULT, namespace?: string): void {
  const { findings } = JSON.parse(readFileSync(file, "utf8")) as FindingList;
  const found = findings
    .filter(({ severity }) => severity !== "info")
    .map(({ check, object }) => `${check} ${qualifiedName(object)}`);
  const planted = appsOf(shape)
    .filter((app) => isFaulty(app) && (!namespace || app.namespace === namespace))
    .map((app) => `backend-port-missing ${qualifiedName(app)}`);
  assert.deepEqual(found.sort(), planted.sort());
}

export async function coldCheck(
  cluster: Cluster,
  shape: Shape,
): Promise<{ listing: Cost; check: Cost }> {
  const commands = {
    listing: kubectl(cluster, ["get", "ingress", "-A"]),
    check: check("--kubeconfig", cluster.kubeconfig),
  };
  // Unmeasured: it fills kubectl's discovery cache, and waits for the API server to warm up.
  await compare(1, commands);
  const costs = await compare(9, commands);
  assertPlantedFaults(shape);
  return costs;
}

export function dumpCost(cluster: Cluster): Promise<Cost> {
  return costOf(kubectl(cluster, [...DUMP, "json"]));
}

/** kubectl takes up to a minute to write one, so dumps are kept with the cluster's data. */
export async function keptDump(cluster: Cluster, format: string): Promise<string> {
  const file = path.join(cluster.dir, `dump.${format}`);
  if (!existsSync(file)) {
    await costOf(kubectl(cluster, [...DUMP, format], `${file}.part`));
    renameSync(`${file}.part`, file);
  }
  return file;
}

const PARSERS = { json: "JSON.parse", yaml: 'require("js-yaml").load' };

export async function fileTarget(file: string, shape: Shape, coldMs: number): Promise<Target> {
  const format = file.endsWith(".json") ? "json" : "yaml";
  const script = `${PARSERS[format]}(require("node:fs").readFileSync(process.argv[1], "utf8"))`;
  const costs = await compare(3, {
    parse: { words: [process.execPath, "-e", script, file] },
    check: check("-f", file),
  });
  assertPlantedFaults(shape);
  return {
    work: `\`check -f\`, ${format.toUpperCase()}`,
    measured: costs.check.ms,
    baseline: 2 * costs.parse.ms + coldMs,
    against: "twice the bare parse plus a cold `check`",
    most: 1,
  };
}

/** Node reads the file in NODE_EXTRA_CA_CERTS as it starts, which slows `node -e 0` threefold. */
export async function demoTargets(): Promise<Target[]> {
  const settings = process.env.NODE_EXTRA_CA_CERTS
    ? { "": {}, ", without NODE_EXTRA_CA_CERTS": { NODE_EXTRA_CA_CERTS: undefined } }
    : { "": {} };
  const targets: Target[] = [];
  for (const [label, env] of Object.entries(settings)) {
    const { node, demo } = await compare(21, {
      node: { words: [process.execPath, "-e", "0"], env },
      demo: { ...check("--demo"), env },
    });
    targets.push({
      work: `\`check --demo\`${label}`,
      measured: demo.ms,
      baseline: node.ms,
      against: "`node -e 0`",
      most: 4,
    });
  }
  return targets;
}
