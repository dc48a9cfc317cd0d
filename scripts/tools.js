// Finds, and where it can installs, the real programs that the tests and the benchmark run.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import which from "which";
import { fromRoot, succeeds } from "./project.js";

const PREFIX = fromRoot(".tools");

/** The release whose behaviour the Traefik model is compared with. */
const TRAEFIK_VERSION = "3.7.1";

const CONDA_PACKAGES = {
  etcd: "etcd",
  "kube-apiserver": "kubernetes-server",
  "kube-controller-manager": "kubernetes-server",
  kubectl: "kubernetes-client",
  traefik: `traefik=${TRAEFIK_VERSION}`,
  nginx: "nginx",
  helm: "kubernetes-helm",
};

export const ALL_TOOLS = Object.keys(CONDA_PACKAGES);
export const CLUSTER_TOOLS = ["etcd", "kube-apiserver", "kubectl"];

function isUsable(name, file) {
  if (name !== "traefik") return true;
  const { stdout } = spawnSync(file, ["version"], { encoding: "utf8" });
  return /^Version:\s+v?(\S+)/m.exec(stdout ?? "")?.[1] === TRAEFIK_VERSION;
}

const found = new Map();

export function findTool(name) {
  if (!found.get(name)) {
    const { KUBEBUILDER_ASSETS, PATH } = process.env;
    const folders = [KUBEBUILDER_ASSETS, PATH, path.join(PREFIX, "bin"), path.join(PREFIX, "sbin")];
    const files = which.sync(name, {
      path: folders.filter(Boolean).join(path.delimiter),
      all: true,
      nothrow: true,
    });
    found.set(
      name,
      files?.find((file) => isUsable(name, file)),
    );
  }
  return found.get(name);
}

function condaArguments(names) {
  const verb = existsSync(path.join(PREFIX, "conda-meta")) ? "install" : "create";
  const packages = new Set(names.map((name) => CONDA_PACKAGES[name]));
  return [verb, "-y", "-q", "-p", PREFIX, "--override-channels", "-c", "conda-forge", ...packages];
}

export function installCommand(names) {
  return ["micromamba", ...condaArguments(names)].join(" ");
}

/** Returns the names that are still missing afterwards. */
export function acquireTools(names) {
  const missing = () => names.filter((name) => !findTool(name));
  const conda = ["micromamba", "mamba", "conda"].map(findTool).find(Boolean);
  if (!conda || missing().length === 0) return missing();

  console.error(`Installing ${missing().join(", ")} from conda-forge into .tools…`);
  // One package that this platform lacks must not keep the others out.
  if (!succeeds(conda, condaArguments(missing()))) {
    for (const name of missing()) if (!findTool(name)) succeeds(conda, condaArguments([name]));
  }
  return missing();
}

export function findChromium() {
  const own = chromium.executablePath();
  const onPath = ["chromium", "chromium-browser", "google-chrome"].map(findTool).find(Boolean);
  return process.env.CHROMIUM_PATH || onPath || (existsSync(own) ? own : undefined);
}

export function acquireChromium() {
  if (!findChromium() && process.getuid?.() === 0 && findTool("apt-get")) {
    console.error("Installing Chromium with apt…");
    const env = { DEBIAN_FRONTEND: "noninteractive" };
    succeeds("apt-get", ["update", "-qq"], { env });
    succeeds("apt-get", ["install", "-y", "-qq", "--no-install-recommends", "chromium"], { env });
  }
  if (!findChromium()) {
    console.error("Installing Playwright's Chromium…");
    succeeds(process.execPath, ["node_modules/@playwright/test/cli.js", "install", "chromium"]);
  }
  return findChromium();
}
