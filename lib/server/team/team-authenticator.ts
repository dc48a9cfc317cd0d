import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import * as z from "zod/mini";
import type { Identity } from "@/lib/sources/live/client";
import { bearerOf, type Authenticator, type Purpose } from "../auth/authenticator";
import { loopbackOrigin } from "../http/loopback";
import type { SealedCookies } from "./cookies";
import { OidcClient } from "./oidc";
import { providerLegs } from "./provider-legs";
import type { TeamSettings } from "./settings";
import type { SignOuts } from "./sign-outs";
import type { Users } from "./users";

const SESSION = "ingress-doctor-session";
const SESSION_MS = 8 * 3_600_000;

const identityShape = z.union([
  z.object({ token: z.string() }),
  z.object({ user: z.string(), groups: z.array(z.string()) }),
]);

const sessionShape = z.object({ id: z.string(), expiresAt: z.number(), identity: identityShape });

interface Parts {
  users: Users;
  cookies: SealedCookies;
  signOuts: SignOuts;
  log: Logger;
}

export function teamAuthenticator(
  { publicOrigin, oidc }: TeamSettings,
  { users, cookies, signOuts, log }: Parts,
): Authenticator {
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
    tokenExpiresAt = Infinity,
  ): Promise<string[] | undefined> {
    if (!(await users.nameOf(identity))) return undefined;
    const expiresAt = Math.min(tokenExpiresAt, Date.now() + SESSION_MS);
    const session = { id: randomUUID(), expiresAt, identity };
    return cookies.seal(SESSION, session, expiresAt, originOf(request));
  }

  async function sessionOf(request: Request): Promise<z.infer<typeof sessionShape> | undefined> {
    return sessionShape.safeParse(await cookies.open(SESSION, request)).data;
  }

  async function signedIn(request: Request, purpose: Purpose): Promise<Identity | undefined> {
    const session = await sessionOf(request);
    return session && !(await signOuts.has(session.id, purpose)) ? session.identity : undefined;
  }

  return {
    signIn: oidc ? "oidc" : "token",
    hint: "Sign in, or send a Kubernetes token that the cluster accepts as a bearer token.",
    originOf,
    provider:
      oidc && providerLegs(new OidcClient(oidc), { users, cookies, log, originOf, startSession }),

    async identify(request, purpose = "read") {
      const token = bearerOf(request);
      const identity = token ? { token } : await signedIn(request, purpose);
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

    async endSession(request) {
      const session = await sessionOf(request);
      if (session) await signOuts.add(session.id, session.expiresAt);
    },

    clearCookies: (request) => cookies.clear(SESSION, originOf(request)),
  };
}
