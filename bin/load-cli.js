import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

/**
 * Loads the bundled commands from a folder. Compiling them takes as long as a small diagnosis, so
 * the build saves V8's bytecode beside them. Node 20 can do that for a script but not for a module.
 */
export function loadCli(folder) {
  const filename = path.join(folder, "main.js");
  const cache = path.join(folder, `${process.version}-${process.platform}-${process.arch}.v8`);
  const script = new Script(readFileSync(filename, "utf8"), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(filename), pathToFileURL(filename).href);
  return {
    main: module.exports.main,
    /** It holds the functions that have run so far. */
    saveBytecode: () => writeFileSync(cache, script.createCachedData()),
  };
}
