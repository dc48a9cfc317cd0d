import type { CertificateFacts, RawObject } from "@/lib/snapshot/objects";
import { valueAt } from "@/lib/snapshot/refs";
import { readCertificate } from "../certificate";

/** The facts of a Secret's certificate. Its key is never looked at. */
export function certificateOf(secret: RawObject): CertificateFacts {
  if (secret.sops !== undefined)
    return { state: "unseen", reason: "the Secret is encrypted with SOPS" };
  const plain = valueAt(secret, ["stringData", "tls.crt"]);
  if (typeof plain === "string") return readCertificate(Buffer.from(plain).toString("base64"));
  const encoded = valueAt(secret, ["data", "tls.crt"]);
  if (typeof encoded === "string") return readCertificate(encoded);
  // The API server stores no Secret of this type without data, so it was left out on purpose.
  return secret.type === "kubernetes.io/tls" && !secret.data && !secret.stringData
    ? { state: "unseen", reason: "the Secret's data is not in the files" }
    : readCertificate(undefined);
}
