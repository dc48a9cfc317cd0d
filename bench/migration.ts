import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import type { MigrationPlan } from "@/lib/migrate";
import { CLI } from "@/tests/support/cli";
import type { Cluster } from "@/tests/support/cluster";
import type { Shape } from "./apps";
import { check } from "./commands";
import { BENCH_FOLDER } from "./kept-cluster";
import { compare, type Command } from "./measure";
import { printTargets } from "./table";

const TARGETS = { gateway: ["--gateway-class", "eg"], traefik: ["--to", "traefik"] };
const NAMES = ["gateway", "traefik"] as const;

const resultOf = (name: string): string => path.join(BENCH_FOLDER, `migrate-${name}.json`);

export async function printMigration(cluster: Cluster, shape: Shape): Promise<void> {
  const source = ["--kubeconfig", cluster.kubeconfig];
  const migration = (name: keyof typeof TARGETS): Command => ({
    words: [process.execPath, CLI, "migrate", ...TARGETS[name], "-o", "json", ...source],
    output: resultOf(name),
  });
  // Unmeasured: it waits for the API server to warm up.
  await compare(3, { check: check(...source) });
  const costs = await compare(5, {
    check: check(...source),
    gateway: migration("gateway"),
    traefik: migration("traefik"),
  });
  for (const name of NAMES) {
    const { hosts, unproven } = JSON.parse(readFileSync(resultOf(name), "utf8")) as MigrationPlan;
    assert.equal(hosts.filter(({ objects }) => objects.length > 0).length, shape.apps);
    assert.deepEqual(unproven, []);
  }
  printTargets(
    `Migrating ${shape.apps.toLocaleString("en")} Ingresses`,
    NAMES.map((name) => ({
      work: `\`migrate ${TARGETS[name].join(" ")}\``,
      measured: costs[name].ms,
      baseline: costs.check.ms,
      against: "their cold `check`",
      most: 5,
    })),
  );
}
