import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { dequal } from "dequal";
import { CORE_SCHEMA, dump, load } from "js-yaml";
import { expect } from "vitest";
import type { Change } from "@/lib/snapshot/changes";
import { keyOf } from "@/lib/snapshot/refs";
import type { Json } from "./cluster";
import { ROOT } from "./tools";

const FOLDER = path.join(ROOT, "tests/recorded");

/** What was written, and how the cluster differed once its real owner had settled. */
export interface Step {
  action: "create" | "fix" | "undo" | "edit";
  check?: string;
  slug?: string;
  writes: Change[];
  changed: Json[];
  deleted: string[];
}

/**
 * Holds what a real program did against `tests/recorded/PROGRAM/NAME.yaml`, which Vitest's `-u`
 * writes. What is nested as deep as `flowLevel` takes one line.
 */
export async function expectRecorded(
  program: string,
  name: string,
  value: unknown,
  flowLevel = 5,
): Promise<void> {
  const text = dump(value, { flowLevel, lineWidth: -1, noRefs: true, skipInvalid: true });
  await expect.soft(text).toMatchFileSnapshot(path.join(FOLDER, program, `${name}.yaml`));
}

export function readRecorded(program: string, name: string): Json {
  const text = readFileSync(path.join(FOLDER, program, `${name}.yaml`), "utf8");
  return load(text, { schema: CORE_SCHEMA });
}

export function recordedScenarios(): [program: string, name: string][] {
  return readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".scenario.yaml"))
    .map((file) => [path.dirname(file), path.basename(file, ".yaml")]);
}

export function differenceOf(before: Json[], after: Json[]): Pick<Step, "changed" | "deleted"> {
  const kept = after.map(keyOf);
  return {
    changed: after.filter((object) => !before.some((earlier) => dequal(earlier, object))),
    deleted: before.map(keyOf).filter((key) => !kept.includes(key)),
  };
}

export function objectsAfter(before: Json[], { changed, deleted }: Step): Json[] {
  const gone = [...deleted, ...changed.map(keyOf)];
  return [...before.filter((object) => !gone.includes(keyOf(object))), ...changed];
}
