import { isUserError, UserError } from "@/lib/shared/errors";
import { hashOf } from "@/lib/shared/hash";
import type { ApiClient, ApiRequest } from "@/lib/sources/live/client";
import { storeOn } from "./records";
import type { Collection, Store } from "./types";

const COLLECTION_LABEL = "ingress-doctor/collection";
const MOST_ATTEMPTS = 10;

interface Secret {
  metadata: { name: string; resourceVersion?: string; labels?: Record<string, string> };
  type?: string;
  data?: { id?: string; record?: string };
}

const encode = (text: string): string => Buffer.from(text).toString("base64");
const decode = (data = ""): string => Buffer.from(data, "base64").toString();

/** One Secret per record, so that every replica sees it and a restart loses nothing. */
export function secretStore(client: ApiClient, namespace: string): Store {
  const secrets = `/api/v1/namespaces/${encodeURIComponent(namespace)}/secrets`;
  // Hashed, because a report's id is its password, and names show in audit logs.
  const nameOf = (collection: Collection, id: string): string =>
    `ingress-doctor-${collection}-${hashOf(id, 32)}`;
  const pathOf = (collection: Collection, id: string): string =>
    `${secrets}/${nameOf(collection, id)}`;

  /** Undefined for the one refusal that the caller expects. */
  async function call<T>(
    request: ApiRequest,
    expected?: "not-found" | "conflict",
  ): Promise<T | undefined> {
    try {
      return await client.json<T>(request);
    } catch (error) {
      if (!isUserError(error) || error.code === "unreachable") throw error;
      if (error.code === expected) return undefined;
      throw new UserError(
        "storage",
        `Cannot keep records in the Secrets of namespace ${namespace}. ${error.message}`,
      );
    }
  }

  const fetchSecret = (collection: Collection, id: string): Promise<Secret | undefined> =>
    call<Secret>({ path: pathOf(collection, id) }, "not-found");

  return storeOn({
    async add(collection, id, text) {
      const body: Secret = {
        metadata: { name: nameOf(collection, id), labels: { [COLLECTION_LABEL]: collection } },
        type: "ingress-doctor/record",
        data: { id: encode(id), record: encode(text) },
      };
      return (await call({ method: "POST", path: secrets, body }, "conflict")) !== undefined;
    },

    async get(collection, id) {
      const secret = await fetchSecret(collection, id);
      return secret && decode(secret.data?.record);
    },

    async swap(collection, id, change) {
      for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        const secret = await fetchSecret(collection, id);
        if (!secret) return;
        // The resourceVersion in it makes the write fail if another replica came first.
        const body = {
          ...secret,
          data: { ...secret.data, record: encode(change(decode(secret.data?.record))) },
        };
        if (await call({ method: "PUT", path: pathOf(collection, id), body }, "conflict")) return;
      }
      throw new UserError("storage", "Others keep changing this record. Try again.");
    },

    async entries(collection) {
      const query = { labelSelector: `${COLLECTION_LABEL}=${collection}` };
      const list = await call<{ items: Secret[] }>({ path: secrets, query });
      return (list?.items ?? []).map(({ data }) => [decode(data?.id), decode(data?.record)]);
    },

    async delete(collection, id) {
      await call({ method: "DELETE", path: pathOf(collection, id) }, "not-found");
    },
  });
}
