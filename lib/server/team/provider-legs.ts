import type { Logger } from "pino";
import * as z from "zod/mini";
import { isUserError, type UserError } from "@/lib/shared/errors";
import type { Identity } from "@/lib/sources/live/client";
import type { Authenticator } from "../auth/authenticator";
import { localPath } from "../auth/local-path";
import { signInError, signInProblemOf } from "../auth/sign-in-problems";
import { redirectTo, withCookies } from "../http/replies";
import type { SealedCookies } from "./cookies";
import { attempt, type OidcClient } from "./oidc";
import type { Users } from "./users";

const ATTEMPT = "ingress-doctor-sign-in";
const ATTEMPT_MS = 10 * 60_000;
/** The cookie outlives the attempt, so that one that took too long still knows where it was going. */
const COOKIE_MS = 24 * 3_600_000;

const timedAttempt = z.extend(attempt, { expiresAt: z.number() });

interface Parts {
  users: Pick<Users, "whyRejected">;
  cookies: SealedCookies;
  log: Pick<Logger, "warn">;
  originOf(request: Request): string;
  /** Its cookies. Undefined when the API server does not accept the identity. */
  startSession(
    request: Request,
    identity: Identity,
    expiresAt?: number,
  ): Promise<string[] | undefined>;
}

/** The way to the identity provider and back. Success or failure, it keeps the page that was wanted. */
export function providerLegs(
  provider: Pick<OidcClient, "begin" | "finish">,
  { users, cookies, log, originOf, startSession }: Parts,
): NonNullable<Authenticator["provider"]> {
  /** These replies go to a browser's address bar, where JSON would help nobody. */
  function explained(error: unknown, next = "/"): Response {
    if (!isUserError(error)) throw error;
    const problem = signInProblemOf(error);
    log.warn({ problem, error: error.message }, "a sign-in failed");
    return redirectTo(`/sign-in?${new URLSearchParams({ error: problem, next })}`);
  }

  return {
    async begin(request) {
      const next = localPath(new URL(request.url).searchParams.get("next"));
      try {
        const begun = await provider.begin(next);
        const timed = { ...begun.attempt, expiresAt: Date.now() + ATTEMPT_MS };
        const sealed = await cookies.seal(
          ATTEMPT,
          timed,
          Date.now() + COOKIE_MS,
          originOf(request),
        );
        return withCookies(redirectTo(begun.location), sealed);
      } catch (error) {
        return explained(error, next);
      }
    },

    async finish(request) {
      let begun: z.infer<typeof timedAttempt> | undefined;
      try {
        begun = timedAttempt.safeParse(await cookies.open(ATTEMPT, request)).data;
        if (!begun || begun.expiresAt <= Date.now()) throw signInError("expired");
        const { identity, expiresAt } = await provider.finish(new URL(request.url).search, begun);
        const session = await startSession(request, identity, expiresAt);
        if (!session) throw rejection(await users.whyRejected(identity));
        const cleared = cookies.clear(ATTEMPT, originOf(request));
        return withCookies(redirectTo(begun.next), [...session, ...cleared]);
      } catch (error) {
        return explained(error, begun?.next);
      }
    },
  };
}

/** An API server that trusts the provider still refuses an address that is marked as unverified. */
function rejection(reason: string | undefined): UserError {
  const isUnverified = /email not verified|email_verified/.test(reason ?? "");
  return signInError(isUnverified ? "email-unverified" : "token-rejected", reason);
}
