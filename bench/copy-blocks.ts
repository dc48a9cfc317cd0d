import assert from "node:assert/strict";
import { startEtcd } from "@/tests/support/control-plane";
import { eventually } from "@/tests/support/process";
import { BLOCK, movedToBlock, type Shape } from "./apps";
import { certificateOf } from "./certificates";

/** In base64, as etcd's JSON gateway has it. */
interface Entry {
  key: string;
  value: string;
}

/** etcd takes at most 128 operations and 1.5 MiB at a time, and answers with at most 4 MiB. */
const BATCH = 100;
const NAMESPACE = /team-\d{4}/;
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----\n/;

const decode = (base64: string): string => Buffer.from(base64, "base64").toString("latin1");
const encode = (bytes: string): string => Buffer.from(bytes, "latin1").toString("base64");

function copyOf(stored: Entry, block: number, shape: Shape): Entry {
  const key = movedToBlock(decode(stored.key), block, shape);
  const moved = movedToBlock(decode(stored.value), block, shape);
  const value = encode(moved.replace(CERTIFICATE, () => certificateOf(`${NAMESPACE.exec(key)}`)));
  // Protobuf holds the length of each field.
  assert.equal(value.length, stored.value.length, key);
  return { key: encode(key), value };
}

/**
 * Fills a stopped cluster by copying what the API server stored for the first block of apps, with its
 * defaults and managed fields. Creating each object through the API takes twenty times as long.
 */
export async function copyFirstBlock(dir: string, shape: Shape): Promise<void> {
  const { etcd, url } = await startEtcd(dir);
  const call = async (method: string, body: object): Promise<{ kvs?: Entry[] }> => {
    const reply = await fetch(`${url}/v3/kv/${method}`, {
      method: "POST",
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`etcd: ${await reply.text()}`);
    return reply.json();
  };
  await eventually(() => fetch(`${url}/health`));
  const first: Entry[] = [];
  for (let from = "/registry/"; ;) {
    const range = { key: encode(from), range_end: encode("/registry0"), limit: BATCH };
    const { kvs = [] } = await call("range", range);
    const last = kvs.at(-1);
    if (!last) break;
    first.push(...kvs.filter(({ value }) => NAMESPACE.test(decode(value))));
    from = `${decode(last.key)}\0`;
  }
  for (let block = 1; block < shape.apps / BLOCK; block++) {
    const puts = first.map((stored) => ({ requestPut: copyOf(stored, block, shape) }));
    for (let start = 0; start < puts.length; start += BATCH)
      await call("txn", { success: puts.slice(start, start + BATCH) });
  }
  await etcd.stop();
}
