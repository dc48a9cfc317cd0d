#!/usr/bin/env node
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadCli } from "./load-cli.js";

const dist = fileURLToPath(new URL("../dist/", import.meta.url));

if (existsSync(`${dist}cli/main.js`)) {
  // The dashboard is a separate bundle with its own working directory.
  process.env.INGRESS_DOCTOR_DIST = dist;
  const { main } = loadCli(`${dist}cli`);
  process.exitCode = (await main(process.argv.slice(2))) ?? process.exitCode;
} else {
  console.error("ingress-doctor is not built. Run `npm run build` in its folder.");
  process.exitCode = 2;
}
