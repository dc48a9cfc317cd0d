import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce } from "@noble/ciphers/utils.js";
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import type { DraftKey } from "@/lib/server/auth/draft-key";

// Not WebCrypto, which a page on plain HTTP lacks, and which is too late for a page that is closing.
const cipher = managedNonce(xchacha20poly1305);

const itemOf = ({ user = "" }: DraftKey): string => `ingress-doctor.draft.${user}`;

/**
 * Encrypted, since manifests may hold Secrets and a browser writes its storage to disk. False when
 * the storage is full or blocked.
 */
export function saveDraft(owner: DraftKey, text: string): boolean {
  const sealed = cipher(fromBase64(owner.key)).encrypt(deflateSync(strToU8(text), { level: 1 }));
  try {
    // First, so that a failure cannot leave an older text to pass for this one.
    sessionStorage.removeItem(itemOf(owner));
    if (text !== "") sessionStorage.setItem(itemOf(owner), toBase64(sealed));
    return true;
  } catch {
    return false;
  }
}

/** Empty when there is none that this key opens. */
export function loadDraft(owner: DraftKey): string {
  try {
    const sealed = fromBase64(sessionStorage.getItem(itemOf(owner)) ?? "");
    return strFromU8(inflateSync(cipher(fromBase64(owner.key)).decrypt(sealed)));
  } catch {
    return "";
  }
}
