import { LRUCache } from "lru-cache";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Rights } from "./rights";

/** Far longer than the heartbeat, with which an open tab keeps its rights in use. */
const IDLE_MS = 5 * 60_000;

/**
 * Returns a function that notes a use of some rights. Each namespace that a user gains or loses
 * gives them new rights, so what was derived for rights that nobody uses any more is dropped.
 */
export function rightsInUse(shared: Snapshot): (rights: Rights) => void {
  const inUse = new LRUCache<string, true>({
    ttl: IDLE_MS,
    ttlAutopurge: true,
    noDisposeOnSet: true,
    dispose: (_, prefix) => shared.forgetDerived?.(prefix),
  });
  return ({ keyPrefix }) => void inUse.set(keyPrefix, true);
}
