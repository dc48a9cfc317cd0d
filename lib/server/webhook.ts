import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, type Server } from "node:https";
import { createSecureContext } from "node:tls";
import type { Logger } from "pino";
import { admissionReview, admit, type AdmitOptions } from "@/lib/admission/admit";
import { isUserError, messageOf, UserError } from "@/lib/shared/errors";
import type { Source } from "@/lib/sources/types";
import { reviewJob } from "./api/reviews";
import { parseJson, readText } from "./http/body";
import { listen } from "./http/listen";
import { diagnosed, jobsFor, type Engine } from "./jobs/engine";

export interface WebhookOptions extends AdmitOptions {
  host: string;
  port: number;
  tlsCert: string;
  tlsKey: string;
  log: Logger;
  engine: Engine;
}

export interface Webhook {
  port: number;
  /** Lets reviews in progress finish. */
  close(): Promise<void>;
}

/** The API server takes objects of up to 3 MB, and an update holds two. */
const MAX_BODY_BYTES = 8 * 1024 * 1024;
const RELOAD_INTERVAL_MS = 1_000;
const SHARE_OF_TIMEOUT = 0.9;

interface KeyPair {
  cert: string;
  key: string;
}

export async function startWebhook(source: Source, options: WebhookOptions): Promise<Webhook> {
  const pair = await readKeyPair(options);
  const server = createServer(pair, (request, response) => {
    handle(source, request, patienceOf(request, response), options).then(
      ([status, body]) => reply(response, status, body),
      (error: unknown) => {
        // The caller reads no reply until it has sent the rest of its body.
        request.resume();
        const { status, code } = isUserError(error) ? error : { status: 400, code: "bad-request" };
        reply(response, status, { error: { code, message: messageOf(error) } });
      },
    );
  });
  const port = await listen(server, options.host, options.port, "--port");

  const reloading = keepKeyPairCurrent(server, pair, options);
  return {
    port,
    async close() {
      clearInterval(reloading);
      server.keepAliveTimeout = 1;
      await once(server.close(), "close");
    },
  };
}

/**
 * Aborts when the API server leaves, or just before it would: it says how long it waits, and a
 * warning that the change was not checked tells the user more than silence.
 */
function patienceOf(request: IncomingMessage, response: ServerResponse): AbortSignal {
  const patience = new AbortController();
  const giveUp = (why: string): void => patience.abort(new UserError("too-large", why));
  const seconds = /[?&]timeout=(\d{1,2})s(&|$)/.exec(request.url ?? "")?.[1];
  const timer =
    seconds &&
    setTimeout(
      giveUp,
      Number(seconds) * 1000 * SHARE_OF_TIMEOUT,
      `the API server waits for ${seconds} s; run ingress-doctor check --on-cluster`,
    );
  response.on("close", () => {
    clearTimeout(timer);
    if (!response.writableEnded) giveUp("the API server stopped waiting");
  });
  return patience.signal;
}

async function handle(
  source: Source,
  request: IncomingMessage,
  signal: AbortSignal,
  options: WebhookOptions,
): Promise<[number, unknown]> {
  const route = `${request.method} ${request.url?.split("?")[0]}`;
  if (route === "GET /healthz") {
    // A stale cache still counts, so that an outage of the API server takes no replica away.
    const { connection } = source.status();
    return [connection === "loading" ? 503 : 200, { connection }];
  }
  if (route !== "POST /admit")
    throw new UserError("not-found", "This webhook serves POST /admit and GET /healthz.");

  const text = await readText(request.iterator({ destroyOnReturn: false }), MAX_BODY_BYTES);
  const parsed = admissionReview.safeParse(parseJson(text));
  if (!parsed.success)
    throw new UserError("bad-request", "The body must be an AdmissionReview with request.uid.");
  const verdict = await admit(source, parsed.data.request, {
    ...options,
    async review(change) {
      const call = { snapshot: source.snapshot, signal };
      await diagnosed(options.engine, call);
      return jobsFor(options.engine, call)(reviewJob, change);
    },
    onError: (error) =>
      options.log.error(`A review failed, so it was admitted: ${messageOf(error)}`),
  });
  const response = { uid: parsed.data.request.uid, ...verdict };
  return [200, { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", response }];
}

function reply(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

async function readKeyPair({ tlsCert, tlsKey }: WebhookOptions, known?: KeyPair): Promise<KeyPair> {
  try {
    const [cert, key] = await Promise.all([readFile(tlsCert, "utf8"), readFile(tlsKey, "utf8")]);
    if (cert === known?.cert && key === known.key) return known;
    if (!cert || !key) throw new Error("a file is empty");
    createSecureContext({ cert, key });
    return { cert, key };
  } catch (error) {
    throw new UserError(
      "bad-request",
      `Cannot use ${tlsCert} and ${tlsKey} as a PEM certificate and its key: ${messageOf(error)}`,
    );
  }
}

/** Polls, because the kubelet rotates a Secret by swapping a symbolic link that a watch would miss. */
function keepKeyPairCurrent(
  server: Server,
  initial: KeyPair,
  options: WebhookOptions,
): NodeJS.Timeout {
  let [current, lastProblem] = [initial, ""];
  return setInterval(() => {
    readKeyPair(options, current).then(
      (pair) => {
        lastProblem = "";
        if (pair === current) return;
        server.setSecureContext((current = pair));
        options.log.info("Loaded a new certificate.");
      },
      (error: unknown) => {
        if (messageOf(error) !== lastProblem)
          options.log.error(`Keeping the old certificate. ${messageOf(error)}`);
        lastProblem = messageOf(error);
      },
    );
  }, RELOAD_INTERVAL_MS);
}
