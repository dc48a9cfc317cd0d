import { createHmac } from "node:crypto";
import { storedKey } from "@/lib/store/keys";
import type { Store } from "@/lib/store/types";

/** What a browser encrypts one user's unsaved text with. */
export interface DraftKey {
  /** Missing on a laptop, which has one user. */
  user?: string;
  /** 32 bytes in base64. */
  key: string;
}

/** The same for every session of a user, on every replica and after a restart. */
export async function draftKeyOf(store: Store, user: string | undefined): Promise<DraftKey> {
  const secret = await storedKey(store, "drafts");
  return {
    user,
    key: createHmac("sha256", secret)
      .update(user ?? "")
      .digest("base64"),
  };
}
