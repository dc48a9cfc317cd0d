import { parseCookie, stringifySetCookie } from "cookie";
import { EncryptJWT, errors, jwtDecrypt } from "jose";
import { UserError } from "@/lib/shared/errors";
import { storedKey } from "@/lib/store/keys";
import type { Store } from "@/lib/store/types";
import { describeSignInProblem } from "../auth/sign-in-problems";

/** Browsers keep about 4 kB per cookie, and some providers' tokens are longer. */
const PART_LENGTH = 3_800;
const PARTS = [0, 1, 2];

const KEY_LIFE_MS = 30_000;

/** Encrypted, expiring cookies that every replica can read, since the key is in the store. */
export class SealedCookies {
  private known?: { key: Buffer; at: number };

  constructor(private readonly store: Store) {}

  /** Read again now and then, so that deleting the key's Secret signs everyone out everywhere. */
  async key(): Promise<Buffer> {
    if (this.known && Date.now() - this.known.at < KEY_LIFE_MS) return this.known.key;
    // In an outage the key in hand stays, and only one request waits to find that out.
    if (this.known) this.known.at = Date.now();
    try {
      this.known = { key: await storedKey(this.store, "cookies"), at: Date.now() };
    } catch (error) {
      if (!this.known) throw error;
    }
    return this.known.key;
  }

  async seal(name: string, value: unknown, expiresAt: number, origin: string): Promise<string[]> {
    const sealed = await new EncryptJWT({ value })
      .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
      .setAudience(name)
      .setExpirationTime(new Date(expiresAt))
      .encrypt(await this.key());
    if (sealed.length > PART_LENGTH * PARTS.length)
      throw new UserError("too-large", describeSignInProblem("too-large"));
    return cookiesFor(name, sealed, Math.floor((expiresAt - Date.now()) / 1000), origin);
  }

  /** Undefined when missing, expired or tampered with. */
  async open(name: string, request: Request): Promise<unknown> {
    const jar = parseCookie(request.headers.get("cookie") ?? "");
    const sealed = PARTS.map((part) => jar[`${name}-${part}`] ?? "").join("");
    if (!sealed) return undefined;
    try {
      return (
        await jwtDecrypt(sealed, await this.key(), {
          audience: name,
          keyManagementAlgorithms: ["dir"],
        })
      ).payload.value;
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  }

  clear(name: string, origin: string): string[] {
    return cookiesFor(name, "", 0, origin);
  }
}

function cookiesFor(name: string, sealed: string, seconds: number, origin: string): string[] {
  return PARTS.map((part) => {
    const value = sealed.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH);
    return stringifySetCookie({
      name: `${name}-${part}`,
      value,
      maxAge: value ? seconds : 0,
      path: "/",
      httpOnly: true,
      sameSite: "lax",
      secure: origin.startsWith("https:"),
    });
  });
}
