#!/usr/bin/env node
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const dist = new URL("../dist/", import.meta.url);
const entry = new URL("cli/main.js", dist);

if (existsSync(entry)) {
  // The dashboard is a separate bundle with its own working directory.
  process.env.INGRESS_DOCTOR_DIST = fileURLToPath(dist);
  const { main } = await import(entry.href);
  process.exitCode = (await main(process.argv.slice(2))) ?? process.exitCode;
} else {
  console.error("ingress-doctor is not built. Run `npm run build` in its folder.");
  process.exitCode = 2;
}
