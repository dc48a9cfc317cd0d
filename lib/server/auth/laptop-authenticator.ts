import { randomBytes, timingSafeEqual } from "node:crypto";
import { parseCookie, stringifySetCookie } from "cookie";
import { LRUCache } from "lru-cache";
import { hashOf } from "@/lib/shared/hash";
import { bearerOf, type Authenticator } from "./authenticator";
import { loopbackOrigin } from "../http/loopback";

const COOKIE = { httpOnly: true, sameSite: "lax", path: "/" } as const;

/** Browsers share cookies between ports, and two dashboards may run side by side. */
function cookieName(request: Request): string {
  return `ingress-doctor-${/:(\d+)$/.exec(request.headers.get("host") ?? "")?.[1] ?? 80}`;
}

/** Hashed, so that the time a lookup takes says nothing about a cookie. */
function sessionOf(request: Request): string {
  return hashOf(parseCookie(request.headers.get("cookie") ?? "")[cookieName(request)] ?? "", 64);
}

function same(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => Buffer.from(hashOf(text, 64));
  return timingSafeEqual(digest(given), digest(expected));
}

/** Lets in whoever holds the launch token, or everyone on this machine when there is none. */
export function laptopAuthenticator(token: string | undefined): Authenticator {
  const sessions = new LRUCache<string, true>({ max: 1_000 });
  return {
    signIn: token ? "link" : "none",
    hint: "Open the link that ingress-doctor printed when it started, or send its token as a bearer token.",
    originOf: loopbackOrigin,

    async identify(request) {
      const bearer = bearerOf(request);
      if (!token) return { proof: bearer ? "bearer" : "none" };
      if (bearer) return same(bearer, token) ? { proof: "bearer" } : undefined;
      return sessions.get(sessionOf(request)) ? { proof: "cookie" } : undefined;
    },

    async admit(request, given) {
      if (!token) return [];
      if (!same(given, token)) return undefined;
      // A new session in its place would sign out any tab with a request under way.
      if (sessions.has(sessionOf(request))) return [];
      const value = randomBytes(32).toString("base64url");
      sessions.set(hashOf(value, 64), true);
      return [stringifySetCookie({ name: cookieName(request), value, ...COOKIE })];
    },

    async endSession(request) {
      sessions.delete(sessionOf(request));
    },

    clearCookies: (request) => [
      stringifySetCookie({ name: cookieName(request), value: "", ...COOKIE, maxAge: 0 }),
    ],
  };
}
