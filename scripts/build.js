// node scripts/build.js [cli] [web] [--if-needed]
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { writeNotices } from "./licenses.js";
import {
  fail,
  fingerprint,
  fromRoot,
  installIfNeeded,
  isStamped,
  ROOT,
  succeeds,
} from "./project.js";

const COMMON_INPUTS = [
  "lib",
  "components",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "scripts/build.js",
];
const WEB_INPUTS = [
  "app",
  "public",
  "proxy.ts",
  "instrumentation.ts",
  "next.config.ts",
  "postcss.config.mjs",
];

const CLI_ENTRY = "lib/cli/main.ts";
const JOBS_ENTRY = "lib/server/jobs/process-main.ts";
const VIEWER_ENTRY = "components/report/standalone.tsx";

const PARTS = {
  cli: { build: buildCli, inputs: [...COMMON_INPUTS, "bin", "scripts/save-bytecode.js"] },
  jobs: { build: buildJobs, inputs: COMMON_INPUTS },
  viewer: { build: buildViewer, inputs: [...COMMON_INPUTS, "app"] },
  web: { build: buildWeb, inputs: [...COMMON_INPUTS, ...WEB_INPUTS] },
  licenses: {
    build: buildLicenses,
    inputs: [...COMMON_INPUTS, ...WEB_INPUTS, "scripts/licenses.js"],
  },
};

async function bundle(options) {
  const { build } = await import("esbuild");
  return build({ absWorkingDir: ROOT, bundle: true, logLevel: "warning", ...options }).catch(() =>
    fail("The build failed."),
  );
}

/** One function, in the form that bin/load-cli.js runs. Each command starts only its own modules. */
async function buildCli(outdir) {
  await bundle({
    entryPoints: [CLI_ENTRY],
    outdir,
    platform: "node",
    target: "node20",
    format: "cjs",
    supported: { "dynamic-import": false },
    minifyWhitespace: true,
    minifySyntax: true,
    define: { "import.meta.url": "__url", __filename: "__url" },
    banner: { js: "(function (module, require, __url) {" },
    footer: { js: "})" },
  });
  execFileSync(process.execPath, [fromRoot("scripts/save-bytecode.js"), outdir], { stdio: "pipe" });
}

/** The process in which the dashboard and the webhook run heavy jobs. */
function buildJobs(outdir) {
  return bundle({
    entryPoints: [JOBS_ENTRY],
    outfile: path.join(outdir, "main.cjs"),
    platform: "node",
    target: "node20",
    minifyWhitespace: true,
    minifySyntax: true,
  });
}

/** The script that an HTML report carries, so that it works offline. */
async function buildViewer(outdir) {
  const { default: postcss } = await import("postcss");
  const { default: tailwind } = await import("@tailwindcss/postcss");
  const compileStyles = async ({ path: from }) => {
    const { css } = await postcss([tailwind()]).process(readFileSync(from), { from });
    return { contents: css, loader: "css" };
  };
  return bundle({
    entryPoints: { main: VIEWER_ENTRY },
    plugins: [
      { name: "tailwind", setup: (build) => build.onLoad({ filter: /\.css$/ }, compileStyles) },
    ],
    outdir,
    platform: "browser",
    format: "iife",
    minify: true,
    define: { "process.env.NODE_ENV": '"production"' },
  });
}

function buildWeb(outdir) {
  console.error("Building the dashboard, which takes a minute or two…");
  // Its errors go to standard error. The rest is a table of routes.
  const next = fromRoot("node_modules/next/dist/bin/next");
  if (!succeeds(process.execPath, [next, "build"], { stdout: "ignore" }))
    fail("The dashboard's build failed.");
  // npm packs no symbolic links, and sharp is a native image library that no page needs.
  const copy = (from, to) =>
    cpSync(fromRoot(from), path.join(outdir, to), {
      recursive: true,
      dereference: true,
      filter: (file) => !/node_modules[\\/](sharp|@img)$/.test(file),
    });
  copy(".next/standalone", ".");
  copy(".next/static", ".next/static");
  copy("public", "public");
}

/** Next.js does not say what it bundles, so esbuild follows the same imports. */
async function buildLicenses(outdir) {
  const { metafile } = await bundle({
    entryPoints: [
      CLI_ENTRY,
      JOBS_ENTRY,
      VIEWER_ENTRY,
      "app/**/*.ts",
      "app/**/*.tsx",
      "app/globals.css",
      "proxy.ts",
      "instrumentation.ts",
    ],
    external: ["next", "*.woff2"],
    conditions: ["style"],
    platform: "node",
    format: "esm",
    splitting: true,
    outdir,
    write: false,
    metafile: true,
    logLevel: "error",
  });
  writeNotices(outdir, Object.keys(metafile.inputs));
}

/** Builds beside the old output and then swaps, so that a failure leaves a working one. */
async function buildPart(name, ifNeeded) {
  const { build, inputs } = PARTS[name];
  const target = fromRoot("dist", name);
  const stamp = fingerprint(inputs);
  if (ifNeeded && isStamped(path.join(target, ".stamp"), stamp)) return;

  const [fresh, old] = ["new", "old"].map((age) =>
    fromRoot(".cache", `${name}-${age}-${process.pid}`),
  );
  process.on("exit", () => {
    for (const folder of [fresh, old]) rmSync(folder, { recursive: true, force: true });
  });
  for (const folder of [fresh, fromRoot("dist")]) mkdirSync(folder, { recursive: true });
  await build(fresh);
  writeFileSync(path.join(fresh, ".stamp"), stamp);
  if (existsSync(target)) renameSync(target, old);
  renameSync(fresh, target);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "if-needed": { type: "boolean" } },
});
const GROUPS = { cli: ["cli", "jobs", "viewer"], web: ["web", "licenses"] };
const groups = positionals.length > 0 ? positionals : Object.keys(GROUPS);
if (!groups.every((name) => Object.hasOwn(GROUPS, name)))
  fail("usage: node scripts/build.js [cli] [web] [--if-needed]");

installIfNeeded();
for (const name of groups.flatMap((group) => GROUPS[group]))
  await buildPart(name, values["if-needed"]);
