import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { startCli } from "./cli";
import type { Json } from "./cluster";
import { WRONG_PORT } from "./examples";
import type { RunOptions } from "./process";

export interface Call {
  method?: string;
  headers?: Record<string, string>;
  /** Text goes as it is, and anything else as JSON. */
  body?: unknown;
}

export interface Reply {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: Json;
}

/** The built `serve` command on a free port. It uses node:http, since fetch cannot set Host. */
export async function startDashboard(args: string[] = [], options?: RunOptions) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const running = startCli(["serve", "--no-open", ...port, ...args], options);
  const [link, origin] = (await running.waitFor(
    /(http:\/\/127\.0\.0\.1:\d+)[^\s"]*(?=["\n])/,
  )) as unknown as [string, string];

  async function open(
    path: string,
    { method, headers, body }: Call = {},
  ): Promise<http.IncomingMessage> {
    const request = http.request(origin + path, {
      method: method ?? (body === undefined ? "GET" : "POST"),
      headers: { ...(body !== undefined && { "content-type": "application/json" }), ...headers },
      agent: false,
    });
    return (
      await once(request.end(typeof body === "string" ? body : JSON.stringify(body)), "response")
    )[0];
  }

  async function call(path: string, details?: Call): Promise<Reply> {
    const response = await open(path, details);
    const body = await text(response);
    const isJson = response.headers["content-type"]?.includes("json");
    return {
      status: response.statusCode!,
      headers: response.headers,
      body: isJson ? JSON.parse(body) : body,
    };
  }

  /** Collects server-sent notices until `close`. */
  async function listen(path: string, headers?: Call["headers"]) {
    const response = await open(path, { headers });
    let received = "";
    response
      .setEncoding("utf8")
      .on("data", (chunk) => (received += chunk))
      .on("error", () => {});
    return {
      notices: (): Json[] =>
        [...received.matchAll(/^data: (.*)\n/gm)].map(([, data]) => JSON.parse(data!)),
      close: () => void response.destroy(),
    };
  }

  return { ...running, link, origin, call, listen };
}

export type Dashboard = Awaited<ReturnType<typeof startDashboard>>;

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/** The Cookie header that a browser would send after this reply. */
export function cookiesOf({ headers }: Pick<Reply, "headers">) {
  const pairs = (headers["set-cookie"] ?? []).map((cookie) => cookie.split(";")[0]!);
  return { cookie: pairs.filter((pair) => !pair.endsWith("=")).join("; ") };
}

/** Validates one Ingress on the sample, in a text so long that it goes to the job process. */
export async function validatedInJobProcess(origin: string): Promise<Json> {
  const reply = await fetch(`${origin}/api/clusters/sample/validate`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ manifests: WRONG_PORT + "#\n".repeat(50_000) }),
  });
  return reply.json();
}
