import { timingSafeEqual } from "node:crypto";
import { parseCookie, stringifySetCookie } from "cookie";
import { hashOf } from "@/lib/shared/hash";
import { bearerOf, type Gate } from "./gate";
import { loopbackOrigin } from "./loopback";

const COOKIE = { httpOnly: true, sameSite: "lax", path: "/" } as const;

/** Browsers share cookies between ports, and two dashboards may run side by side. */
function cookieName(request: Request): string {
  return `ingress-doctor-${/:(\d+)$/.exec(request.headers.get("host") ?? "")?.[1] ?? 80}`;
}

function same(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => Buffer.from(hashOf(text, 64));
  return given !== undefined && timingSafeEqual(digest(given), digest(expected));
}

/** Lets in whoever holds the launch token, or everyone on this machine when there is none. */
export function laptopGate(token: string | undefined): Gate {
  const pass = hashOf(["cookie", token], 64);
  return {
    signIn: token ? "link" : "none",
    hint: "Open the link that ingress-doctor printed when it started, or send its token as a bearer token.",
    originOf: loopbackOrigin,

    async identify(request) {
      const bearer = bearerOf(request);
      if (!token) return { proof: bearer ? "bearer" : "none" };
      if (bearer) return same(bearer, token) ? { proof: "bearer" } : undefined;
      const cookie = parseCookie(request.headers.get("cookie") ?? "")[cookieName(request)];
      return same(cookie, pass) ? { proof: "cookie" } : undefined;
    },

    async admit(request, given) {
      if (!token) return [];
      if (!same(given, token)) return undefined;
      return [stringifySetCookie({ name: cookieName(request), value: pass, ...COOKIE })];
    },

    dismiss: (request) => [
      stringifySetCookie({ name: cookieName(request), value: "", ...COOKIE, maxAge: 0 }),
    ],
  };
}
