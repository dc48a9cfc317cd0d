import assert from "node:assert/strict";
import { once } from "node:events";
import https from "node:https";
import { text } from "node:stream/consumers";
import type { FindingList } from "@/lib/diagnosis/types";
import { PROGRESS_TYPE } from "@/lib/shared/progress";
import type { RawObject } from "@/lib/snapshot/objects";
import type { SourceStatus } from "@/lib/sources/types";
import { issue } from "@/tests/support/certificates";
import { startCli } from "@/tests/support/cli";
import { eventually, freePort, type Running } from "@/tests/support/process";
import { BENCH_FOLDER } from "./kept-cluster";

const TOKEN = "benchmark-launch-token";

export type FindingPage = FindingList & SourceStatus & { total: number };

export interface Dashboard {
  program: Running;
  link: string;
  checkHealth(): Promise<unknown>;
  /** Under the cluster's own routes. A body makes it a POST. */
  fetch(
    route: string,
    body?: object,
    more?: { signal?: AbortSignal; accept?: string },
  ): Promise<Response>;
  /** Asks as the pages do, with progress, since `fetch` waits only five minutes for a first byte. */
  job(route: string, body?: object): Promise<void>;
  json<T>(route: string, body?: object): Promise<T>;
}

/** Resolves once it listens, which is before it has read the cluster. */
export async function launchDashboard(
  cluster: string,
  flags: string[],
  env = {},
): Promise<Dashboard> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const program = startCli(["serve", "--no-open", "--port", String(port), ...flags], {
    env: { INGRESS_DOCTOR_TOKEN: TOKEN, ...env },
  });
  const dashboard: Dashboard = {
    program,
    link: `${origin}/?token=${TOKEN}`,
    checkHealth: async () => (await fetch(`${origin}/api/health`)).text(),
    async fetch(route, body, { signal, accept = "application/json" } = {}) {
      const response = await fetch(`${origin}/api/clusters/${cluster}${route}`, {
        method: body ? "POST" : "GET",
        body: body && JSON.stringify(body),
        headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json", accept },
        signal,
      });
      if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`);
      return response;
    },
    async job(route, body) {
      const reply = await dashboard.fetch(route, body, { accept: PROGRESS_TYPE });
      let status = reply.headers.get("content-type")?.includes(PROGRESS_TYPE) ? undefined : "200";
      for await (const chunk of (reply.body ?? []) as AsyncIterable<Uint8Array>)
        status ??= /^\{"status":(\d+)/m.exec(Buffer.from(chunk).toString())?.[1];
      assert.equal(status, "200", route);
    },
    json: async (route, body) => (await dashboard.fetch(route, body)).json(),
  };
  await program.waitFor(/Open http/);
  return dashboard;
}

export async function untilLive(dashboard: Dashboard): Promise<void> {
  await eventually(
    async () => (await dashboard.json<SourceStatus>("/status")).connection === "live",
  );
  await dashboard.json("/findings");
}

export async function startDashboard(
  cluster: string,
  flags: string[],
  env = {},
): Promise<Dashboard> {
  const dashboard = await launchDashboard(cluster, flags, env);
  await untilLive(dashboard);
  return dashboard;
}

export interface Webhook {
  program: Running;
  checkHealth(): Promise<unknown>;
  /** Returns the warnings. */
  review(before: RawObject, after: RawObject): Promise<string[]>;
}

export async function startWebhook(sourceFlags: string[], env = {}): Promise<Webhook> {
  const port = await freePort();
  const { cert, certFile, keyFile } = await issue(BENCH_FOLDER, "webhook", {
    names: "IP:127.0.0.1",
  });
  const tls = ["--tls-cert", certFile, "--tls-key", keyFile];
  const program = startCli(
    ["webhook", "--host", "127.0.0.1", "--port", String(port), ...tls, ...sourceFlags],
    { env },
  );
  const agent = new https.Agent({ keepAlive: true, ca: cert });

  async function send(route: string, body?: object): Promise<string> {
    const options = {
      agent,
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json" },
    };
    const request = https.request(`https://127.0.0.1:${port}${route}`, options);
    const [response] = await once(request.end(body && JSON.stringify(body)), "response");
    const reply = await text(response);
    assert.equal(response.statusCode, 200, reply);
    return reply;
  }

  await eventually(() => send("/healthz").then(() => true));
  return {
    program,
    checkHealth: () => send("/healthz"),
    async review(oldObject, object) {
      const { name, namespace } = object.metadata as { name: string; namespace: string };
      const kind = { group: "networking.k8s.io", version: "v1", kind: "Ingress" };
      const request = { uid: name, kind, name, namespace, operation: "UPDATE", object, oldObject };
      const reply = await send("/admit", {
        apiVersion: "admission.k8s.io/v1",
        kind: "AdmissionReview",
        request,
      });
      return JSON.parse(reply).response.warnings ?? [];
    },
  };
}
