import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { text } from "node:stream/consumers";

export interface Probe {
  url: string;
  method?: string;
  headers?: Record<string, string>;
}

export interface Ports {
  http: number;
  https: number;
}

export interface Reply {
  status: number;
  location?: string;
  /** Set when an echo backend answered: who it is, and the request target that it read. */
  echo?: {
    name: string;
    target: string;
    /** The status for which ingress-nginx asked it for an error page. */
    errorPage?: string;
  };
}

/** URL libraries clean paths, and the proxies must get them as written. */
export function partsOf(url: string) {
  const [, scheme, authority = "", target = ""] = /^(https?):\/\/([^/]*)(.*)$/.exec(url) ?? [];
  return {
    scheme: scheme as keyof Ports,
    authority,
    target,
    host: authority.toLowerCase().replace(/\.?(:\d+)?$/, ""),
  };
}

/** Sends a request to a proxy on loopback, whatever host the URL names. */
export async function send(
  ports: Ports,
  probe: Probe,
  agent: http.Agent | false = false,
): Promise<Reply> {
  const { url, method, headers } = probe;
  const { scheme, authority, target, host } = partsOf(url);
  const request = (scheme === "https" ? https : http).get({
    host: "127.0.0.1",
    port: ports[scheme],
    method,
    path: target,
    headers: { ...headers, host: authority },
    servername: host,
    rejectUnauthorized: false,
    agent,
  });
  const [response] = (await once(request, "response").catch((error) => {
    if (request.reusedSocket && error.code === "ECONNRESET") return [];
    throw error;
  })) as [http.IncomingMessage?];
  // The proxy closed an idle connection just as it was used again.
  if (!response) return send(ports, probe, agent);
  const body = await text(response);
  const status = response.statusCode ?? 0;
  return {
    status,
    location: response.headers.location,
    echo: status === 200 && body ? JSON.parse(body) : undefined,
  };
}

export interface Echo {
  port: number;
  close(): void;
}

/** Reads the request line by hand, since an HTTP server would refuse the malformed ones. */
export async function startEcho(ownName: string, address = "127.0.0.1", port = 0): Promise<Echo> {
  const server = net.createServer((socket) => {
    let head = "";
    socket.setEncoding("latin1").on("error", () => {});
    socket.on("data", (chunk) => {
      head += chunk;
      if (!head.includes("\r\n\r\n") || socket.writableEnded) return;
      const name = /^x-echo: (.*)\r$/im.exec(head)?.[1] ?? ownName;
      const target = /^[A-Z]+ (.*) HTTP\/1\.\d\r/.exec(head)?.[1];
      const errorPage = /^X-Code: (\d+)\r[^]*^X-Original-URI:/m.exec(head)?.[1];
      const body = JSON.stringify({ name, target, errorPage });
      socket.end(
        `HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      );
    });
  });
  await once(server.listen(port, address), "listening");
  return { port: (server.address() as net.AddressInfo).port, close: () => void server.close() };
}
