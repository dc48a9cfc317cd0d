/** npm run differential -- [nginx|traefik|migration|ingress-nginx] [--requests 20000] [--seed 1] */
import { parseArgs } from "node:util";
import { startControllerRig } from "../upstream/ingress-nginx/rig";
import { compare, unknownShare } from "./compare";
import { compareMigrations } from "./migration";
import { startNginxRig } from "./nginx-rig";
import { startTraefikRig } from "./traefik-rig";

const RIGS = {
  nginx: startNginxRig,
  traefik: startTraefikRig,
  "ingress-nginx": startControllerRig,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    requests: { type: "string", default: "20000" },
    seed: { type: "string", default: "1" },
  },
});
const names = positionals.length > 0 ? positionals : ["nginx", "traefik"];
const chosen = Object.entries(RIGS).filter(([name]) => names.includes(name));
const migrates = positionals.includes("migration");
if (chosen.length === 0 && !migrates)
  throw new Error("Name nginx, traefik, migration or ingress-nginx. With none, the first two run.");

if (migrates) {
  let shown = 0;
  await compareMigrations(
    Number(values.seed),
    Number(values.requests),
    500,
    ({ undeclared, ...tally }) => {
      for (const change of undeclared.slice(shown)) console.log(JSON.stringify(change));
      shown = undeclared.length;
      console.log(`migration: ${shown} undeclared changes`, JSON.stringify(tally));
    },
  );
  if (shown > 0) process.exitCode = 1;
}

for (const [name, startRig] of chosen) {
  const rig = await startRig();
  const tally = await compare(rig, Number(values.seed), Number(values.requests)).finally(() =>
    rig.close(),
  );
  for (const disagreement of tally.disagreements) console.log(JSON.stringify(disagreement));
  const unknown = unknownShare(tally);
  console.log(
    `${name}: ${tally.requests} requests in ${tally.scenarios} scenarios (${tally.refused} more refused by the proxy),`,
    `${tally.disagreements.length} disagreements, ${(unknown * 100).toFixed(2)}% unknown`,
    JSON.stringify(tally.outcomes),
  );
  if (tally.disagreements.length > 0 || unknown >= 0.01) process.exitCode = 1;
}
