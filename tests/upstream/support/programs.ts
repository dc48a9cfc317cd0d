import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import path from "node:path";
import { start, type Running, type RunOptions } from "@/tests/support/process";

const FOLDER = process.env.INGRESS_DOCTOR_UPSTREAM;

/** A program or a folder of upstream files, by a name such as `kuberay-1.7.0`. */
export function upstreamPath(name: string): string {
  if (!FOLDER) throw new Error("Set INGRESS_DOCTOR_UPSTREAM to the folder of upstream programs.");
  return path.resolve(FOLDER, name);
}

/** For `skipIf`, so that a folder may hold only some of the programs. */
export function hasUpstream(...names: string[]): boolean {
  const missing = names.filter((name) => !existsSync(upstreamPath(name)));
  if (missing.length > 0) process.stderr.write(`SKIPPED: ${FOLDER} lacks ${missing.join(", ")}\n`);
  return missing.length === 0;
}

/** Controllers listen on every address and dial what objects name, so only loopback may exist. */
export function assertIsolated(): void {
  const others = Object.keys(networkInterfaces()).filter((name) => name !== "lo");
  if (others.length > 0)
    throw new Error(`This process can reach ${others.join(", ")}. Run it with scripts/isolate.sh.`);
}

export function startUpstream(name: string, args: string[], options?: RunOptions): Running {
  assertIsolated();
  return start(upstreamPath(name), args, options);
}
