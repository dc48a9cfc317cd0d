import { succeeds } from "../../scripts/project.js";

/** Vitest's global set-up: tests run the built CLI, so it must match the source. */
export function setup() {
  if (!succeeds(process.execPath, ["scripts/build.js", "cli", "--if-needed"]))
    console.error("The CLI did not build, so the tests that run it will see an old one or none.");
}
