import * as client from "openid-client";
import * as z from "zod/mini";
import { messageOf, UserError } from "@/lib/shared/errors";
import type { Identity } from "@/lib/sources/live/client";
import type { OidcSettings } from "./settings";

/** What the browser carries, sealed, between the two legs of a sign-in. */
export const attempt = z.object({
  verifier: z.string(),
  state: z.string(),
  nonce: z.string(),
  next: z.string(),
});

type Attempt = z.infer<typeof attempt>;

/** The authorization code flow with PKCE. */
export class OidcClient {
  private configuration?: client.Configuration;

  constructor(private readonly settings: OidcSettings) {}

  async begin(next: string): Promise<{ location: string; attempt: Attempt }> {
    const [verifier, state, nonce] = [
      client.randomPKCECodeVerifier(),
      client.randomState(),
      client.randomNonce(),
    ];
    const url = client.buildAuthorizationUrl(await this.provider(), {
      redirect_uri: this.settings.redirectUri,
      scope: this.settings.scopes,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      state,
      nonce,
    });
    return { location: url.href, attempt: { verifier, state, nonce, next } };
  }

  /** `expiresAt` is missing when the session does not depend on the provider's token. */
  async finish(
    query: string,
    { verifier, state, nonce }: Attempt,
  ): Promise<{ identity: Identity; expiresAt?: number }> {
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce };
    const tokens = await client
      .authorizationCodeGrant(
        await this.provider(),
        new URL(this.settings.redirectUri + query),
        checks,
      )
      .catch((error: unknown) => {
        const detail = (error as { error?: string }).error ?? messageOf(error);
        throw new UserError(
          "unauthorized",
          `The identity provider did not sign you in: ${detail}.`,
        );
      });
    const claims = tokens.claims();
    if (!claims || !tokens.id_token)
      throw new UserError("unauthorized", "The identity provider sent no ID token.");
    const { impersonation } = this.settings;
    return impersonation
      ? { identity: impersonated(claims, impersonation) }
      : { identity: { token: tokens.id_token }, expiresAt: claims.exp * 1000 };
  }

  private async provider(): Promise<client.Configuration> {
    const { issuer, clientId, clientSecret } = this.settings;
    const execute = [
      client.enableNonRepudiationChecks,
      ...(issuer.protocol === "http:" ? [client.allowInsecureRequests] : []),
    ];
    // Basic is the one method that RFC 6749 obliges every provider to accept.
    const authentication = clientSecret ? client.ClientSecretBasic(clientSecret) : client.None();
    return (this.configuration ??= await client
      .discovery(issuer, clientId, undefined, authentication, { execute })
      .catch((error: unknown) => {
        throw new UserError(
          "unreachable",
          `Cannot read the identity provider at ${issuer.href}: ${messageOf(error)}. Check --oidc-issuer.`,
        );
      }));
  }
}

/** Follows the API server's own OIDC rules, and never hands out its built-in `system:` identities. */
export function impersonated(
  claims: Record<string, unknown>,
  {
    usernameClaim,
    groupsClaim,
    usernamePrefix,
    groupsPrefix,
  }: NonNullable<OidcSettings["impersonation"]>,
): Identity {
  const refuse = (why: string): UserError =>
    new UserError("unauthorized", `Cannot sign you in: ${why}.`);
  const isReserved = (name: string): boolean => name.trim().startsWith("system:");
  const name = claims[usernameClaim];
  if (typeof name !== "string" || name.trim() === "")
    throw refuse(`the ID token has no "${usernameClaim}" claim`);
  if (usernameClaim === "email" && (claims.email_verified ?? true) !== true)
    throw refuse("your email address is not verified");
  if (isReserved(usernamePrefix + name)) throw refuse("names that start with system: are reserved");
  const groups = [claims[groupsClaim]].flat().filter((group) => typeof group === "string");
  return {
    user: usernamePrefix + name,
    groups: groups.map((group) => groupsPrefix + group).filter((group) => !isReserved(group)),
  };
}
