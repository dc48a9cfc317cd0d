import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export const REFUSAL = "duplicate child name found with name a";

function answer(body: string, response: ServerResponse) {
  const verdict = body.includes("duplicate")
    ? { allowed: false, reason: REFUSAL }
    : { allowed: true };
  response.end(JSON.stringify(verdict));
}

/** Follows the documented protocol of `validate-conf`, and refuses queues with the word "duplicate". */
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
