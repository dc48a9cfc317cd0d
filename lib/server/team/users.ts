import { hashOf } from "@/lib/shared/hash";
import type { LiveSource } from "@/lib/sources/live";
import type { Identity } from "@/lib/sources/live/client";
import type { Access } from "../auth/authenticator";
import { reviewAccess } from "./access-review";
import { FilteredSnapshot } from "./filtered-snapshot";
import { rechecked } from "./recheck";
import type { Rights } from "./rights";
import { rightsInUse } from "./rights-in-use";

interface TokenReview {
  status?: { authenticated?: boolean; user?: { username?: string }; error?: string };
}

interface Grant {
  rights: Rights;
  access: Access;
}

/** Kubernetes says who a user is and what they may do. */
export interface Users {
  /** Undefined when the API server does not accept the token. */
  nameOf(identity: Identity): Promise<string | undefined>;
  /** The API server's own words for why it does not. */
  whyRejected(identity: Identity): Promise<string | undefined>;
  accessOf(identity: Identity, name: string): Promise<Access>;
}

export function usersOf(source: LiveSource, signal: AbortSignal): Users {
  const names = rechecked<string | undefined>(source);
  const grants = rechecked<Grant>(source);
  const noteUse = rightsInUse(source.snapshot);

  async function reviewToken(token: string): Promise<TokenReview["status"]> {
    const { status } = await source.client.json<TokenReview>({
      method: "POST",
      path: "/apis/authentication.k8s.io/v1/tokenreviews",
      body: { spec: { token } },
    });
    return status;
  }

  async function grantAccess(identity: Identity, name: string): Promise<Grant> {
    // The namespaces to ask about come from the cache.
    await source.ready();
    const rights = await reviewAccess(source.client.as(identity), source.snapshot, signal);
    const filtered = new FilteredSnapshot(source.snapshot, rights);
    const writer = { ...source.writerAs(identity), whoAmI: async () => name };
    const access: Access = {
      snapshot: filtered,
      granted: rights.granted,
      writer,
      maySee: ({ kind, namespace }) => rights.allow(kind, namespace),
      revision: () => filtered.revision(),
    };
    return { rights, access };
  }

  return {
    async nameOf(identity) {
      if ("user" in identity) return identity.user;
      if (!/^[!-~]+$/.test(identity.token)) return undefined;
      return names(hashOf(identity, 64), async () => {
        const status = await reviewToken(identity.token);
        return status?.authenticated ? status.user?.username : undefined;
      });
    },
    whyRejected: async (identity) =>
      "token" in identity ? (await reviewToken(identity.token))?.error : undefined,
    async accessOf(identity, name) {
      const { rights, access } = await grants(hashOf(identity, 64), () =>
        grantAccess(identity, name),
      );
      noteUse(rights);
      return rights.coverAll(source.snapshot)
        ? { snapshot: source.snapshot, writer: access.writer }
        : access;
    },
  };
}
