// Runs before any dependency is installed, so it uses only Node's own modules.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const fromRoot = (...parts) => path.join(ROOT, ...parts);

/** An install from a git URL passes on settings that would send our own install elsewhere. */
const OUTER_INSTALL = /^npm_config_(global|location|prefix|omit|production|dry_run|pack_\w+)$/i;

export function childEnvironment(extra = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !OUTER_INSTALL.test(name));
  return { ...Object.fromEntries(inherited), NEXT_TELEMETRY_DISABLED: "1", ...extra };
}

/** Returns whether it succeeded. Its output goes to stderr, which keeps stdout for results. */
export function succeeds(command, args, { env, stdout = 2 } = {}) {
  const { status } = spawnSync(command, args, {
    cwd: ROOT,
    env: childEnvironment(env),
    stdio: ["ignore", stdout, 2],
    shell: process.platform === "win32" && command === "npm",
  });
  return status === 0;
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

function filesUnder(name) {
  const stats = statSync(fromRoot(name), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [name] : [];
  return readdirSync(fromRoot(name)).flatMap((entry) => filesUnder(`${name}/${entry}`));
}

/** A hash of contents, because git and npm do not keep modification times. */
export function fingerprint(names) {
  const hash = createHash("sha256");
  for (const file of names.flatMap(filesUnder).sort()) {
    if (!/\.test\.tsx?$/.test(file)) hash.update(`${file}\0`).update(readFileSync(fromRoot(file)));
  }
  return hash.digest("hex");
}

export function isStamped(file, stamp) {
  return existsSync(file) && readFileSync(file, "utf8") === stamp;
}

const INSTALL_STAMP = fromRoot("node_modules", ".ingress-doctor-install");

/** Whether node_modules holds what the lockfile asks for, whoever installed it. */
function matchesLockfile() {
  const packagesIn = (file) => JSON.parse(readFileSync(fromRoot(file), "utf8")).packages;
  if (!existsSync(fromRoot("node_modules/.package-lock.json"))) return false;
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([name, { version, optional }]) => !name || optional || installed[name]?.version === version,
  );
}

export function installIfNeeded() {
  const stamp = fingerprint(["package-lock.json"]);
  if (isStamped(INSTALL_STAMP, stamp)) return;
  if (!matchesLockfile()) {
    console.error("Installing dependencies…");
    // Without --ignore-scripts, `prepare` would start this script again.
    const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
    if (!succeeds("npm", ["ci", ...flags])) fail("Could not install the dependencies.");
  }
  writeFileSync(INSTALL_STAMP, stamp);
}
