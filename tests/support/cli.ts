import path from "node:path";
import { start, tempDir, type Finished, type RunOptions, type Running } from "./process";
import { ROOT } from "./tools";

export const CLI = path.join(ROOT, "bin/ingress-doctor.js");

/** Keeps a test away from the developer's own clusters and history. */
export function isolatedEnvironment() {
  const folder = tempDir();
  return {
    KUBECONFIG: path.join(folder, "no-kubeconfig"),
    KUBERNETES_SERVICE_HOST: undefined,
    SCHEDULER_SERVICE_ADDRESS: undefined,
    INGRESS_DOCTOR_STATE_DIR: path.join(folder, "state"),
    NEXT_TELEMETRY_DISABLED: "1",
    NO_COLOR: "1",
    FORCE_COLOR: undefined,
  };
}

export function startCli(args: string[], options: RunOptions = {}): Running {
  const env = { ...isolatedEnvironment(), ...options.env };
  return start(process.execPath, [CLI, ...args], { cwd: ROOT, ...options, env });
}

export function runCli(args: string[], options?: RunOptions): Promise<Finished> {
  return startCli(args, options).exited;
}
