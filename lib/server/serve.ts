import { setMaxListeners } from "node:events";
import { createServer, type Server } from "node:http";
import { isIPv6 } from "node:net";
import { laptopRuntime } from "./laptop";
import { listen } from "./http/listen";
import type { ServeOptions } from "./options";
import { installRuntime, launchLink, type Runtime } from "./runtime";
import { loadWebApp } from "./http/web-app";

const DRAIN_MS = 10_000;

/** Resolves once the dashboard is listening. It then runs until SIGINT or SIGTERM. */
export async function serve(options: ServeOptions): Promise<void> {
  const host = options.host ?? "127.0.0.1";
  const runtime =
    options.auth === undefined
      ? laptopRuntime(options)
      : await (await import("./team/runtime")).teamRuntime(options);
  // Every open tab listens for the shutdown.
  setMaxListeners(0, runtime.stopping.signal);
  installRuntime(runtime);
  const server = createServer();
  try {
    const port = await listen(server, host, options.port, "--port");
    const app = loadWebApp(options.webDir, host, port);
    server.on("request", (request, response) => {
      app.then(
        (handle) => handle(request, response),
        () => response.destroy(),
      );
    });
    await app;
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop(server, runtime));
    const origin = `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
    runtime.monitor.listening(origin);
    if (options.open !== false && !runtime.options.team)
      await openBrowser(launchLink(origin, runtime.token));
  } catch (error) {
    server.close();
    runtime.stopping.abort();
    runtime.clusters.close();
    throw error;
  }
}

async function openBrowser(link: string): Promise<void> {
  const { default: open } = await import("open");
  // With no browser at hand, the printed link is all that is needed.
  (await open(link).catch(() => undefined))?.on("error", () => {});
}

/** Lets requests finish, since one may be a repair between two writes. A second signal does not wait. */
function stop(server: Server, { stopping, clusters, engine }: Runtime): void {
  const exit = (): never => {
    clusters.close();
    void engine.queue.close();
    process.exit(0);
  };
  if (stopping.signal.aborted) exit();
  stopping.abort();
  server.close(exit);
  setInterval(() => server.closeIdleConnections(), 50);
  setTimeout(exit, DRAIN_MS);
}
