// `next dev` on loopback. It also needs the report viewer, which the CLI's build makes.
import { spawn } from "node:child_process";
import { childEnvironment, fromRoot, ROOT, succeeds } from "./project.js";

if (!succeeds(process.execPath, ["scripts/build.js", "cli", "--if-needed"])) process.exit(1);

const next = fromRoot("node_modules/next/dist/bin/next");
const server = spawn(
  process.execPath,
  [next, "dev", "--hostname", "127.0.0.1", ...process.argv.slice(2)],
  {
    cwd: ROOT,
    stdio: "inherit",
    env: childEnvironment({ INGRESS_DOCTOR_DIST: fromRoot("dist") }),
  },
);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill(signal));
server.on("exit", (code) => process.exit(code ?? 0));
