import { ROOT } from "../../scripts/project.js";
import { CLUSTER_TOOLS, findChromium, findTool, installCommand } from "../../scripts/tools.js";

export { findChromium, findTool, ROOT };

const absence = (names: string[]) =>
  `${names.join(", ")} not found. To install: ${installCommand(names)}`;

export function toolPath(name: string): string {
  const file = findTool(name);
  if (!file) throw new Error(absence([name]));
  return file;
}

/** For `skipIf`. A skip is loud, and in CI it is a failure. */
export function hasTools(...names: string[]): boolean {
  const missing = names.filter((name) => !findTool(name));
  if (missing.length === 0) return true;
  if (process.env.CI === "true") throw new Error(absence(missing));
  process.stderr.write(`SKIPPED: ${absence(missing)}\n`);
  return false;
}

export function hasCluster(): boolean {
  return hasTools(...CLUSTER_TOOLS);
}
