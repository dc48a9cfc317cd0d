import { randomBytes } from "node:crypto";
import * as z from "zod/mini";
import type { Store } from "./types";

const keyRecord = z.object({ version: z.literal(1), key: z.string() });

/** 32 random bytes, made on first use. Of processes that start together, the first one's are kept. */
export async function storedKey(store: Store, name: string): Promise<Buffer> {
  const stored = await store.read("keys", name);
  if (stored) return Buffer.from(keyRecord.parse(stored).key, "base64");
  await store.create("keys", name, { version: 1, key: randomBytes(32).toString("base64") });
  return storedKey(store, name);
}
