/** Tells the parts of a request that may be credentials from those that only steer it. */

/** A switch or a version, such as routes and canaries test. */
export const SWITCH = /^(true|false|yes|no|on|off|always|never|canary|beta|stable|v\d{1,2}|\d)$/i;

/** Of a header, a cookie or a query parameter. */
export function isCredentialName(name: string): boolean {
  return /auth|cookie|token|key|secret|sess|pass|pwd|cred(?!it)|(?<!de|as)sig|[cx]srf|jwt|(^|[^a-z])(sid|code|otp|pin|ticket)$/i.test(
    name,
  );
}
