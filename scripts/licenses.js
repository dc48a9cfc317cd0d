// The package bundles its dependencies, so it has to carry their licences.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fromRoot } from "./project.js";

const NOTICE_FILE = /^(licen[cs]e|copying|notice|copyright)/i;

/** "node_modules/a/node_modules/@b/c", for a file of that package. */
const packageOf = (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [];

const filesIn = (folder, recursive = false) =>
  readdirSync(fromRoot(folder), { recursive, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => path.relative(fromRoot(), path.join(parentPath, name)))
    .map((file) => file.replaceAll(path.sep, "/"))
    .sort();

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(
    readFileSync(fromRoot(folder, "package.json"), "utf8"),
  );
  // Next.js holds copies of other packages, each with its own licence.
  const texts = filesIn(folder, name === "next")
    .filter((file) => NOTICE_FILE.test(path.basename(file)))
    .map(
      (file) =>
        `--- ${file.slice(folder.length + 1)}\n\n${readFileSync(fromRoot(file), "utf8").trim()}`,
    );
  const credit = author ? `, by ${author.name ?? author}` : "";
  return [`=== ${name} ${version} (${license}${credit})`, ...texts].join("\n\n");
}

/**
 * `bundled` are the files that went into a bundle, from the project's root. The dashboard's server
 * also has whole packages beside it.
 */
export function writeNotices(outdir, bundled) {
  const beside = filesIn("dist/web/node_modules", true).map((file) =>
    file.replace("dist/web/", ""),
  );
  const folders = [...new Set([...bundled, ...beside].flatMap(packageOf))].sort();
  writeFileSync(
    path.join(outdir, "THIRD-PARTY-NOTICES.txt"),
    ["ingress-doctor contains the following software.", ...folders.map(noticeOf)].join("\n\n\n") +
      "\n",
  );
}
