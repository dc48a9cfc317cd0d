import { spawn, type ChildProcess } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import getPort, { portNumbers } from "get-port";

export interface RunOptions {
  /** Added to this process's environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
  cwd?: string;
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcess;
  stdout(): string;
  stderr(): string;
  /** Waits until stdout or stderr matches. */
  waitFor(pattern: RegExp): Promise<RegExpExecArray>;
  exited: Promise<Finished>;
  stop(signal?: NodeJS.Signals): Promise<Finished>;
}

const children = new Set<ChildProcess>();
const folders: string[] = [];

function cleanUp() {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
process.on("exit", cleanUp);
// A test runner ends its workers with a signal, which skips the exit event.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    cleanUp();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  });
}

/** A folder that is removed when this process ends. */
export function tempDir(): string {
  const folder = mkdtempSync(path.join(tmpdir(), "ingress-doctor-"));
  folders.push(folder);
  return folder;
}

/** Below the ephemeral range, so that no outgoing connection takes it during a restart. */
export function freePort(): Promise<number> {
  const first = 12_000 + Math.floor(Math.random() * 20_000);
  return getPort({ host: "127.0.0.1", port: portNumbers(first, first + 200) });
}

/** Starts a program that does not outlive this process. */
export function start(command: string, args: string[], options: RunOptions = {}): Running {
  const child = spawn(command, args, { cwd: options.cwd, env: { ...process.env, ...options.env } });
  children.add(child);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  // A program may refuse its input before reading all of it.
  child.stdin.on("error", () => {}).end(options.input);
  child.on("error", (error) => (output.stderr += error.message));

  const exited = new Promise<Finished>((resolve) =>
    child.on("close", (code) => {
      children.delete(child);
      resolve({ code, ...output });
    }),
  );
  return {
    child,
    exited,
    stdout: () => output.stdout,
    stderr: () => output.stderr,
    async waitFor(pattern) {
      const match = () => pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
      await eventually(() => match() ?? !children.has(child), { what: `output ${pattern}` });
      const found = match();
      if (!found) throw new Error(`It ended before printing ${pattern}:\n${output.stderr}`);
      return found;
    },
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

export function run(command: string, args: string[], options?: RunOptions): Promise<Finished> {
  return start(command, args, options).exited;
}

/** Tries until the attempt gives something truthy without throwing. */
export async function eventually<T>(
  attempt: () => T | Promise<T>,
  { timeoutMs = 90_000, what = String(attempt) } = {},
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  do {
    try {
      const value = await attempt();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(100);
  } while (Date.now() < deadline);
  throw new Error(`Gave up waiting for ${what}`, { cause });
}
