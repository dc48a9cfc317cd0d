import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { devNull } from "node:os";
import { text } from "node:stream/consumers";
import { isolatedEnvironment } from "@/tests/support/cli";

export interface Cost {
  ms: number;
  /** Peak resident memory. */
  mb: number;
}

export interface Command {
  words: string[];
  /** Where its output goes. */
  output?: string;
  exitCode?: number;
  env?: Record<string, string | undefined>;
}

function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** From Linux's /proc. NaN elsewhere, and once the process has ended. */
function memoryMb(pid: number | string | undefined, field: "VmHWM" | "VmRSS" | "RssAnon"): number {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  } catch {
    return NaN;
  }
}

export const peakMemoryMb = (pid: number | undefined): number => memoryMb(pid, "VmHWM");

/** What a process and its children hold at this moment. They share the pages of Node itself. */
export function familyMemoryMb(pid: number | undefined): number {
  const own = memoryMb(pid, "VmRSS");
  const children = own ? readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ") : [];
  return children.reduce((sum, child) => sum + (memoryMb(child, "RssAnon") || 0), own);
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function costOf(command: Command): Promise<Cost> {
  const { words, output = devNull, exitCode = 0 } = command;
  const [program = "", ...args] = words;
  const env = { ...process.env, ...isolatedEnvironment(), ...command.env };
  const stdout = openSync(output, "w");
  const began = performance.now();
  const child = spawn(program, args, { env, stdio: ["ignore", stdout, "pipe"] });
  let mb = NaN;
  const sampler = setInterval(() => (mb = peakMemoryMb(child.pid) || mb), 10);
  const [[code], stderr] = await Promise.all([
    once(child, "exit"),
    child.stderr && text(child.stderr),
  ]);
  const ms = performance.now() - began;
  clearInterval(sampler);
  closeSync(stdout);
  if (code !== exitCode) throw new Error(`${words.join(" ")} exited with ${code}:\n${stderr}`);
  return { ms, mb };
}

/** Medians. The commands take turns, so that a slow spell of the machine hits them alike. */
export async function compare<K extends string>(
  runs: number,
  commands: Record<K, Command>,
): Promise<Record<K, Cost>> {
  const entries = Object.entries<Command>(commands).map(([name, command]) => ({
    name,
    command,
    costs: [] as Cost[],
  }));
  for (let run = 0; run < runs; run++) {
    for (const { command, costs } of entries) costs.push(await costOf(command));
  }
  const medians = entries.map(({ name, costs }) => [
    name,
    { ms: median(costs.map(({ ms }) => ms)), mb: median(costs.map(({ mb }) => mb)) },
  ]);
  return Object.fromEntries(medians);
}

/** The time of each of `count` calls, made one after another. */
export async function latencies(
  count: number,
  call: (index: number) => Promise<unknown>,
): Promise<number[]> {
  const times: number[] = [];
  for (let index = 0; index < count; index++) times.push(await timed(() => call(index)));
  return times;
}

export const p95 = (values: readonly number[]): number => percentile(values, 0.95);
