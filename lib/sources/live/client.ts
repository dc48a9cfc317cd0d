import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { pipeline, type Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { UserError } from "@/lib/shared/errors";
import { ApiError, NetworkError } from "./api-errors";
import { Credentials, type Authentication } from "./credentials";
import { impersonation } from "./impersonation";
import type { ClusterContext } from "./kubeconfig";

export type Identity = { token: string } | { user: string; groups: readonly string[] };

export interface ApiRequest {
  method?: string;
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  /** Sent as JSON. */
  body?: unknown;
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
  /** The longest silence to put up with. */
  timeoutMs?: number;
  /** Reads the reply in place of `JSON.parse`. Undefined means that it cannot be read. */
  parse?(reply: Buffer, status: number): unknown;
}

export interface ApiReply {
  status: number;
  /** Undefined unless the reply is JSON. */
  body: unknown;
  warnings: string[];
}

const DEFAULT_TIMEOUT_MS = 35_000;
const MOST_RETRIES = 10;
const MOST_WAITING_MS = 60_000;

export class ApiClient {
  constructor(
    readonly context: ClusterContext,
    private readonly identity?: Identity,
    private readonly pools = {
      own: new Credentials(context),
      anonymous: new Credentials(context, true),
    },
  ) {}

  /** Acts as someone else, over the same connections. */
  as(identity: Identity): ApiClient {
    return new ApiClient(this.context, identity, this.pools);
  }

  /** Resolves whatever the status. */
  async request(request: ApiRequest): Promise<ApiReply> {
    return this.read(await this.open(request), request.parse);
  }

  /** The body of a success; anything else throws. */
  async json<T>(request: ApiRequest): Promise<T> {
    const { status, body } = await this.request(request);
    if (status >= 300) throw new ApiError(this.context, status, body);
    if (body !== undefined) return body as T;
    throw new UserError(
      "api-error",
      `${this.context.server} did not answer ${request.path} with JSON. Check that the kubeconfig names a Kubernetes API server.`,
    );
  }

  /** The body of a success, as it arrives. */
  async stream(request: ApiRequest): Promise<Readable> {
    const response = await this.open(request);
    if (response.statusCode === 200) return decoded(response);
    const { status, body } = await this.read(response);
    throw new ApiError(this.context, status, body);
  }

  dropIdleConnections(): void {
    for (const pool of Object.values(this.pools)) pool.dropIdleConnections();
  }

  close(): void {
    for (const pool of Object.values(this.pools)) pool.close();
  }

  /** Repeats only what the API server turned away before acting on it. */
  private async open(request: ApiRequest): Promise<IncomingMessage> {
    const hasOwnToken = this.identity !== undefined && "token" in this.identity;
    const credentials = hasOwnToken ? this.pools.anonymous : this.pools.own;
    const deadline = Date.now() + MOST_WAITING_MS;
    let mayRenew = !hasOwnToken;
    for (let retries = 0; ; retries++) {
      const authentication = credentials.get();
      const response = await this.send(request, await authentication);
      const waitMs = 1000 * (Number(response.headers["retry-after"]) || 1);
      if (response.statusCode === 401 && mayRenew) {
        mayRenew = false;
        response.resume();
        credentials.discard(authentication);
      } else if (
        response.statusCode === 429 &&
        retries < MOST_RETRIES &&
        Date.now() + waitMs <= deadline
      ) {
        response.resume();
        await sleep(waitMs, undefined, { signal: request.signal });
      } else {
        return response;
      }
    }
  }

  private send(request: ApiRequest, authentication: Authentication): Promise<IncomingMessage> {
    const { method = "GET", signal, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
    const url = new URL(this.context.server);
    const isSecure = url.protocol === "https:";
    const query = Object.entries(request.query ?? {}).filter(([, value]) => value !== undefined);
    const search = query.length > 0 ? `?${new URLSearchParams(query as [string, string][])}` : "";
    // As bytes: with a string, Node would write the headers in the body's encoding.
    const payload =
      request.body === undefined ? undefined : Buffer.from(encodeLikeGo(request.body));

    return new Promise((resolve, reject) => {
      let connected = false;
      let response: IncomingMessage | undefined;
      const outgoing = (isSecure ? https : http).request(url, {
        method,
        path: url.pathname.replace(/\/$/, "") + request.path + search,
        agent: authentication.agent,
        headers: this.headersFor(request, authentication, payload),
        timeout: timeoutMs,
        signal,
      });
      outgoing.on("socket", (socket) => {
        if (outgoing.reusedSocket || !socket.connecting) connected = true;
        else socket.once(isSecure ? "secureConnect" : "connect", () => (connected = true));
      });
      outgoing.on("timeout", () =>
        (response ?? outgoing).destroy(
          Object.assign(new Error("Timed out"), { code: "ETIMEDOUT" }),
        ),
      );
      outgoing.on("response", (incoming) => resolve((response = incoming)));
      outgoing.on("error", (error: NodeJS.ErrnoException) => {
        if (response) return;
        // The server may close an idle connection just as we pick it up.
        const isIdleRace = method === "GET" && outgoing.reusedSocket && error.code === "ECONNRESET";
        if (isIdleRace) resolve(this.send(request, authentication));
        else reject(new NetworkError(this.context, error, connected));
      });
      outgoing.end(payload);
    });
  }

  private headersFor(
    request: ApiRequest,
    { authorization, impersonation: configured, compress }: Authentication,
    payload?: Buffer,
  ): OutgoingHttpHeaders {
    const { identity } = this;
    return {
      "user-agent": "ingress-doctor",
      accept: request.accept ?? "application/json",
      ...(compress && { "accept-encoding": "gzip" }),
      // Without a length, Node sends a DELETE's body unframed and its preconditions are ignored.
      ...(payload && {
        "content-type": request.contentType ?? "application/json",
        "content-length": payload.length,
      }),
      ...(authorization && { authorization }),
      ...(!identity && configured),
      ...(identity &&
        ("token" in identity
          ? { authorization: `Bearer ${identity.token}` }
          : impersonation(identity.user, identity.groups))),
    };
  }

  private async read(
    response: IncomingMessage,
    parse: ApiRequest["parse"] = (reply) => parseJson(reply.toString()),
  ): Promise<ApiReply> {
    // A list arrives in thousands of small pieces, and `toArray` would copy and await each.
    const chunks: Buffer[] = [];
    const body = decoded(response).on("data", (chunk: Buffer) => chunks.push(chunk));
    await finished(body).catch((error: unknown) => {
      throw new NetworkError(this.context, error, true);
    });
    return {
      status: response.statusCode ?? 0,
      body: parse(Buffer.concat(chunks), response.statusCode ?? 0),
      warnings: (response.headersDistinct.warning ?? []).map(warningText),
    };
  }
}

/** A patch's `test` compares strings as encoded, so ours must be escaped as the server's are. */
function encodeLikeGo(body: unknown): string {
  return JSON.stringify(body).replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function decoded(response: IncomingMessage): Readable {
  // A failure reaches the reader through the stream that is returned.
  return response.headers["content-encoding"] === "gzip"
    ? pipeline(response, createGunzip(), () => {})
    : response;
}

/** Undefined for anything else. The parser's error is dropped because it quotes the text. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `299 - "text"`, with quotes and backslashes escaped. */
function warningText(header: string): string {
  const quoted = /^\d+ \S+ "(.*)"$/.exec(header)?.[1] ?? header;
  return Buffer.from(quoted.replace(/\\(.)/g, "$1"), "latin1").toString();
}
