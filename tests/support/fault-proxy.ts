import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import path from "node:path";
import type { Cluster } from "./cluster";

export interface Exchange {
  method: string;
  url: URL;
  /** The last part of the path, such as "services". */
  resource: string;
  isWatch: boolean;
  request: IncomingMessage;
  response: ServerResponse;
  /** Passes the request on. `relay` replaces the plain copying of the reply's body. */
  forward(relay?: (reply: IncomingMessage) => void): void;
  /** Answers with a Status, as the API server would. */
  refuse(code: number, headers?: Record<string, string>): void;
}

/** Stands between a client and a real API server, on loopback, and breaks what it is told to. */
export async function startFaultProxy(cluster: Cluster) {
  const cert = readFileSync(cluster.caFile);
  const key = readFileSync(path.join(cluster.dir, "certs/apiserver.key"));
  const agent = new https.Agent({ keepAlive: true, ca: cert });
  const faults = new Set<(exchange: Exchange) => boolean>();
  const open = new Set<Exchange>();
  const log: { method: string; url: URL; accept?: string }[] = [];

  const server = https.createServer({ cert, key }, (request, response) => {
    const url = new URL(cluster.url + request.url);
    const { method = "GET", headers } = request;
    const exchange: Exchange = {
      method,
      url,
      request,
      response,
      resource: url.pathname.split("/").at(-1)!,
      isWatch: url.searchParams.has("watch"),
      forward(relay = (reply) => reply.pipe(response)) {
        const upstream = https.request(url, { method, headers, agent }, (reply) => {
          response.writeHead(reply.statusCode!, reply.headers);
          if (exchange.isWatch) response.flushHeaders();
          reply.on("error", () => response.destroy());
          relay(reply);
        });
        upstream.on("error", () => response.destroy());
        response.on("close", () => response.writableFinished || upstream.destroy());
        request.pipe(upstream);
      },
      refuse(code, extra) {
        response.writeHead(code, { "content-type": "application/json", ...extra });
        response.end(JSON.stringify({ kind: "Status", code, message: `injected ${code}` }));
      },
    };
    log.push({ method, url, accept: headers.accept });
    open.add(exchange);
    response.on("close", () => open.delete(exchange));
    if (![...faults].some((fault) => fault(exchange))) exchange.forward();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    log,
    /** The requests that are still being answered. */
    open,
    /** Handles matching requests in place of the API server, `times` times or until `end`. */
    inject(
      matches: (exchange: Exchange) => boolean,
      handle: (exchange: Exchange) => void,
      times = Infinity,
    ) {
      const injected = { hits: 0, end: () => void faults.delete(fault) };
      const fault = (exchange: Exchange) => {
        if (!matches(exchange)) return false;
        if (++injected.hits >= times) injected.end();
        handle(exchange);
        return true;
      };
      faults.add(fault);
      return injected;
    },
    cut(matches: (exchange: Exchange) => boolean) {
      for (const exchange of open) if (matches(exchange)) exchange.response.destroy();
    },
    /** Leaves the connections open and delivers nothing more on them. */
    silence(matches: (exchange: Exchange) => boolean) {
      for (const exchange of open) {
        if (matches(exchange))
          Object.assign(exchange.response, { write: () => true, end: () => {} });
      }
    },
    heal: () => faults.clear(),
    close() {
      server.close();
      server.closeAllConnections();
      agent.destroy();
    },
  };
}

export type FaultProxy = Awaited<ReturnType<typeof startFaultProxy>>;

export const watchOf = (resource: string) => (exchange: Exchange) =>
  exchange.isWatch && exchange.resource === resource;
export const listOf = (resource: string) => (exchange: Exchange) =>
  !exchange.isWatch && exchange.resource === resource;

/** How the API server ends a watch whose resource version is too old: 200, then an event. */
export function expireWatch({ response }: Exchange) {
  const status = {
    kind: "Status",
    code: 410,
    reason: "Expired",
    message: "too old resource version",
  };
  response.end(`${JSON.stringify({ type: "ERROR", object: status })}\n`);
}

/** Sends half of the first bytes of the reply, and hangs up. */
export function cutShort({ forward, response }: Exchange) {
  forward((reply) =>
    reply.once("data", (chunk) =>
      response.write(chunk.subarray(0, chunk.length >> 1), () => response.destroy()),
    ),
  );
}
