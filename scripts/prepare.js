// npm runs this before it packs the project, which includes installing it from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import path from "node:path";
import { ROOT, succeeds } from "./project.js";

/**
 * For `npm install --global GIT_URL`, npm prepares a temporary clone with a nested install, which
 * inherits --global and so links the clone into place. The package would be unpacked through that
 * link and deleted with the clone. Once the nested install is over, put a real folder back.
 */
function undoLinkToClone() {
  const {
    npm_config_global_prefix: prefix,
    npm_package_name: name,
    _PACOTE_NO_PREPARE_: nested,
  } = process.env;
  if (!prefix || !name || nested || !path.basename(ROOT).startsWith("git-clone")) return;
  const installed = path.join(
    prefix,
    process.platform === "win32" ? "" : "lib",
    "node_modules",
    name,
  );
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(ROOT)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

undoLinkToClone();
if (!succeeds(process.execPath, ["scripts/build.js", "--if-needed"])) process.exit(1);
