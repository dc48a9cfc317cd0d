import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { tempDir } from "@/tests/support/process";

let key: { pem: string; file: string } | undefined;
const certificates = new Map<string, string>();

/** One key signs every certificate, since making a key is the slow part. */
export function signingKey(): { pem: string; file: string } {
  if (!key) {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const pem = String(privateKey.export({ type: "pkcs8", format: "pem" }));
    key = { pem, file: path.join(tempDir(), "key") };
    writeFileSync(key.file, pem);
  }
  return key;
}

/** A wildcard for the namespace's hosts. With RSA and one serial number, all are equally long. */
export function certificateOf(namespace: string): string {
  let pem = certificates.get(namespace);
  if (!pem) {
    pem = String(
      execFileSync("openssl", [
        ...["req", "-x509", "-key", signingKey().file, "-days", "3650", "-set_serial", "1"],
        ...[
          "-subj",
          `/CN=${namespace}`,
          "-addext",
          `subjectAltName=DNS:*.${namespace}.example.com`,
        ],
      ]),
    );
    certificates.set(namespace, pem);
  }
  return pem;
}
