import { readFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import type next from "next";
import { UserError } from "@/lib/shared/errors";

/** Loads the standalone Next.js build as a request handler, so that the HTTP server stays ours. */
export async function loadWebApp(
  dir: string,
  hostname: string,
  port: number,
): Promise<RequestListener> {
  const manifest = await readFile(`${dir}/.next/required-server-files.json`, "utf8").catch(() => {
    throw new UserError("not-found", `The dashboard is not built (${dir}). Run \`npm run build\`.`);
  });
  const { config } = JSON.parse(manifest) as { config: unknown };
  // As the build's own server.js does.
  Object.assign(process.env, {
    NODE_ENV: "production",
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  const createApp = createRequire(`${dir}/server.js`)("next") as typeof next;
  const app = createApp({ dir, hostname, port, dev: false });
  // Next.js prints its timings here whatever it is told, and our output is the link or JSON lines.
  const { log } = console;
  console.log = () => {};
  await app.prepare().finally(() => (console.log = log));
  const handle = app.getRequestHandler();
  return (request, response) => void handle(request, response);
}
