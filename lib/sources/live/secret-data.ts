import { perString, unique } from "@/lib/shared/collections";
import { messageOf } from "@/lib/shared/errors";
import type { CertificateFacts } from "@/lib/snapshot/objects";
import { qualifiedName } from "@/lib/snapshot/refs";
import { readCertificate } from "@/lib/sources/certificate";
import { hasStatus } from "./api-errors";
import type { ApiClient } from "./client";
import { resourcePath } from "./discovery";
import { list, type Item } from "./list-watch";

export interface SecretContents {
  type?: string;
  certificate: CertificateFacts;
}

/** Up to this many Secrets are fetched singly, and up to this many namespaces are listed singly. */
const MOST_REQUESTS = 16;

/** Nearly every certificate is in a Secret of the first type, so other Secrets seldom travel. */
const TYPES = ["type=kubernetes.io/tls", "type!=kubernetes.io/tls"];

/** A wildcard certificate is often copied into many Secrets, and parsing one takes 0.2 ms. */
const certificateIn = perString(readCertificate, 200);

/** The API cannot send the certificate without the key, so a reply goes no further than here. */
function contentsOf(secret: Item): SecretContents {
  const { type, data } = secret as { type?: string; data?: Record<string, string> };
  return { type, certificate: certificateIn(data?.["tls.crt"] ?? "") };
}

const unseen = (reason: string): SecretContents => ({ certificate: { state: "unseen", reason } });

function failure(error: unknown): SecretContents {
  return unseen(hasStatus(error, 403) ? "reading secrets is forbidden" : messageOf(error));
}

/** By qualified name. However many there are, it takes a bounded number of requests beyond paging. */
export async function readSecrets(
  client: ApiClient,
  names: readonly string[],
  signal: AbortSignal,
): Promise<Map<string, SecretContents>> {
  const read = new Map<string, SecretContents>();
  const missing = new Set(names);
  const onItems = (items: Item[]): void => {
    for (const item of items) {
      const name = qualifiedName(item.metadata);
      if (missing.delete(name)) read.set(name, contentsOf(item));
    }
  };

  let failed: SecretContents | undefined;
  for (const field of TYPES) {
    // A list that failed is no reason to download every other Secret.
    if (missing.size <= MOST_REQUESTS || failed) break;
    const namespaces = unique([...missing].map((name) => name.split("/")[0]));
    await Promise.all(
      (namespaces.length > MOST_REQUESTS ? [undefined] : namespaces).map((namespace) =>
        list(
          client,
          { kind: "Secret", apiVersion: "v1", namespace, field, withData: true },
          { signal, onItems },
        ).catch((error: unknown) => (failed = failure(error))),
      ),
    );
  }

  const isFew = missing.size <= MOST_REQUESTS;
  await Promise.all(
    [...missing].map(async (name) => {
      const path = resourcePath("Secret", "v1", ...name.split("/"));
      const contents = isFew
        ? await client.json<Item>({ path, signal }).then(contentsOf, failure)
        : (failed ?? unseen("it was deleted while it was being read"));
      read.set(name, contents);
    }),
  );
  return read;
}
