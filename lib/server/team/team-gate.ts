import * as z from "zod/mini";
import { isUserError, UserError } from "@/lib/shared/errors";
import type { Identity } from "@/lib/sources/live/client";
import { bearerOf, type Gate } from "../gate";
import { localPath } from "../local-path";
import { loopbackOrigin } from "../loopback";
import { redirectTo, withCookies } from "../replies";
import type { SealedCookies } from "./cookies";
import { attempt, OidcClient } from "./oidc";
import type { TeamSettings } from "./settings";
import type { Users } from "./users";

const SESSION = "ingress-doctor-session";
const ATTEMPT = "ingress-doctor-sign-in";
const SESSION_MS = 8 * 3_600_000;
const ATTEMPT_MS = 10 * 60_000;

const identityShape = z.union([
  z.object({ token: z.string() }),
  z.object({ user: z.string(), groups: z.array(z.string()) }),
]);

export function teamGate(
  { publicOrigin, oidc }: TeamSettings,
  users: Users,
  cookies: SealedCookies,
): Gate {
  /** Any Host will do: probes use the pod's address, and a cookie only goes to its own host. */
  function originOf(request: Request): string {
    const host = request.headers.get("host")?.toLowerCase() ?? "";
    const scheme = request.headers.get("x-forwarded-proto") === "https" ? "https" : "http";
    if (!publicOrigin) return `${scheme}://${host}`;
    const portForwarded = host === new URL(publicOrigin).host ? undefined : loopbackOrigin(request);
    return portForwarded ?? publicOrigin;
  }

  async function startSession(
    request: Request,
    identity: Identity,
    expiresAt = Infinity,
  ): Promise<string[] | undefined> {
    if (!(await users.nameOf(identity))) return undefined;
    return cookies.seal(
      SESSION,
      identity,
      Math.min(expiresAt, Date.now() + SESSION_MS),
      originOf(request),
    );
  }

  function providerLegs(provider: OidcClient): Gate["provider"] {
    return {
      begin: explained(async (request) => {
        const begun = await provider.begin(
          localPath(new URL(request.url).searchParams.get("next")),
        );
        const sealed = await cookies.seal(
          ATTEMPT,
          begun.attempt,
          Date.now() + ATTEMPT_MS,
          originOf(request),
        );
        return withCookies(redirectTo(begun.location), sealed);
      }),
      finish: explained(async (request) => {
        const begun = attempt.safeParse(await cookies.open(ATTEMPT, request)).data;
        if (!begun)
          throw new UserError(
            "unauthorized",
            "This sign-in has expired, or began in another browser.",
          );
        const { identity, expiresAt } = await provider.finish(new URL(request.url).search, begun);
        const session = await startSession(request, identity, expiresAt);
        if (!session)
          throw new UserError(
            "unauthorized",
            "The API server does not accept this provider's tokens. An administrator can make it trust them, or turn on impersonation.",
          );
        return withCookies(redirectTo(begun.next), [
          ...session,
          ...cookies.clear(ATTEMPT, originOf(request)),
        ]);
      }),
    };
  }

  return {
    signIn: oidc ? "oidc" : "token",
    hint: "Sign in, or send a Kubernetes token that the cluster accepts as a bearer token.",
    originOf,
    provider: oidc && providerLegs(new OidcClient(oidc)),

    async identify(request) {
      const token = bearerOf(request);
      const identity = token
        ? { token }
        : identityShape.safeParse(await cookies.open(SESSION, request)).data;
      // A session from before impersonation was turned off must not outlive it.
      if (!identity || ("user" in identity && !oidc?.impersonation)) return undefined;
      const name = await users.nameOf(identity);
      if (!name) return undefined;
      return {
        name,
        proof: token ? "bearer" : "cookie",
        access: () => users.accessOf(identity, name),
      };
    },

    admit: (request, token) => startSession(request, { token }),
    dismiss: (request) => cookies.clear(SESSION, originOf(request)),
  };
}

/** These replies go to a browser's address bar, where JSON would help nobody. */
function explained(
  leg: (request: Request) => Promise<Response>,
): (request: Request) => Promise<Response> {
  return (request) =>
    leg(request).catch((error: unknown) => {
      if (!isUserError(error)) throw error;
      return redirectTo(`/sign-in?error=${encodeURIComponent(error.message)}`);
    });
}
