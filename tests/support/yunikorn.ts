import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { readRecorded } from "./recordings";

export const YUNIKORN = "yunikorn-core-1.8.0";

const underRoot = (queues: string) =>
  `partitions: [{ name: default, queues: [{ name: root, queues: [${queues}] }] }]`;

export const QUEUES = {
  valid: underRoot("{ name: a }, { name: b }"),
  empty: "",
  duplicate: underRoot("{ name: a }, { name: A }"),
  misnamed: underRoot("{ name: a.b }"),
  misspelt: underRoot("{ name: a, resource: {} }"),
  overcommitted: underRoot(
    "{ name: a, resources: { guaranteed: { vcore: 2 }, max: { vcore: 1 } } }",
  ),
  unreadable: "partitions: [",
};

export const REFUSAL = "duplicate child name found with name 'A', level 1";

function answer(body: string, response: ServerResponse) {
  const [name] = Object.entries(QUEUES).find(([, queues]) => queues === body) ?? ["valid"];
  const reply = readRecorded(YUNIKORN, "replies")[name];
  response.writeHead(reply.status).end(JSON.stringify(reply.body));
}

/** Replays what the real `validate-conf` said of `QUEUES`, and allows any other text. */
export async function startScheduler(respond = answer) {
  const bodies: string[] = [];
  const server = createServer(async (request, response) => {
    if (`${request.method} ${request.url}` !== "POST /ws/v1/validate-conf")
      return void response.writeHead(404).end();
    bodies.push(await text(request));
    respond(bodies.at(-1) as string, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bodies,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export function queueConfigMap(
  name: string,
  data: Record<string, string>,
  binaryData?: Record<string, string>,
) {
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name, namespace: "yunikorn" },
    data,
    binaryData,
  };
}
