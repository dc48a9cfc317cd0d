import * as client from "openid-client";
import * as z from "zod/mini";
import { messageOf } from "@/lib/shared/errors";
import type { Identity } from "@/lib/sources/live/client";
import { signInError } from "../auth/sign-in-problems";
import { CLIENT_AUTH_METHODS, type ClientAuthMethod, type OidcSettings } from "./settings";

/** What the browser carries, sealed, between the two legs of a sign-in. */
export const attempt = z.object({
  verifier: z.string(),
  state: z.string(),
  nonce: z.string(),
  next: z.string(),
});

type Attempt = z.infer<typeof attempt>;
type Configurations = [client.Configuration, ...client.Configuration[]];
type Tokens = Awaited<ReturnType<typeof client.authorizationCodeGrant>>;

const SEND_SECRET = {
  client_secret_post: client.ClientSecretPost,
  client_secret_basic: client.ClientSecretBasic,
};

/** The authorization code flow with PKCE. */
export class OidcClient {
  /** One for each way to send the secret, the likeliest first. */
  private configurations?: Configurations;

  constructor(private readonly settings: OidcSettings) {}

  async begin(next: string): Promise<{ location: string; attempt: Attempt }> {
    const [verifier, state, nonce] = [
      client.randomPKCECodeVerifier(),
      client.randomState(),
      client.randomNonce(),
    ];
    const [configuration] = await this.provider();
    const url = client.buildAuthorizationUrl(configuration, {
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
    const tokens = await this.redeem(new URL(this.settings.redirectUri + query), checks);
    const claims = tokens.claims();
    if (!claims || !tokens.id_token)
      throw signInError("provider-refused", "The identity provider sent no ID token.");
    const { impersonation } = this.settings;
    return impersonation
      ? { identity: impersonated(claims, impersonation) }
      : { identity: { token: tokens.id_token }, expiresAt: claims.exp * 1000 };
  }

  /** Discovery lists what the provider can do, but a client may be registered for one method only. */
  private async redeem(
    callback: URL,
    checks: client.AuthorizationCodeGrantChecks,
  ): Promise<Tokens> {
    const configurations = await this.provider();
    let rejection = "";
    for (const configuration of configurations) {
      try {
        const tokens = await client.authorizationCodeGrant(configuration, callback, checks);
        this.configurations = [
          configuration,
          ...configurations.filter((other) => other !== configuration),
        ];
        return tokens;
      } catch (error) {
        const { error: code, status } = error as Partial<client.ResponseBodyError>;
        rejection = `The identity provider refused: ${code ?? messageOf(error)}.`;
        if (code === "access_denied") throw signInError("denied", rejection);
        const isAboutClient =
          status === 401 || code === "invalid_client" || code === "unauthorized_client";
        if (!isAboutClient) throw signInError("provider-refused", rejection);
      }
    }
    throw signInError("client-rejected", rejection);
  }

  private async provider(): Promise<Configurations> {
    if (this.configurations) return this.configurations;
    const { clientSecret, clientAuth } = this.settings;
    const anonymous = await this.discover(client.None());
    if (!clientSecret) return (this.configurations = [anonymous]);

    const supported = anonymous.serverMetadata().token_endpoint_auth_methods_supported ?? [];
    // Post comes first because providers disagree on how Basic encodes the id and the secret.
    // Basic is what a provider that lists nothing supports.
    const [first = "client_secret_basic", ...others] = clientAuth
      ? [clientAuth]
      : CLIENT_AUTH_METHODS.filter((method) => supported.includes(method));
    // Each is discovered anew: a copy of the metadata would lose the library's handling of Entra ID.
    const using = (method: ClientAuthMethod): Promise<client.Configuration> =>
      this.discover(SEND_SECRET[method](clientSecret));
    return (this.configurations = await Promise.all([using(first), ...others.map(using)]));
  }

  private discover(authentication: client.ClientAuth): Promise<client.Configuration> {
    const { issuer, clientId } = this.settings;
    const execute = [
      client.enableNonRepudiationChecks,
      ...(issuer.protocol === "http:" ? [client.allowInsecureRequests] : []),
    ];
    return client
      .discovery(issuer, clientId, undefined, authentication, { execute })
      .catch((error: unknown) => {
        throw signInError(
          "provider-unreachable",
          `Cannot read the identity provider at ${issuer.href}: ${messageOf(error)}.`,
        );
      });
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
  const isReserved = (name: string): boolean => name.trim().startsWith("system:");
  const name = claims[usernameClaim];
  if (typeof name !== "string" || name.trim() === "")
    throw signInError("no-name", `The ID token has no "${usernameClaim}" claim.`);
  if (usernameClaim === "email" && (claims.email_verified ?? true) !== true)
    throw signInError("email-unverified");
  if (isReserved(usernamePrefix + name)) throw signInError("name-reserved");
  const groups = [claims[groupsClaim]].flat().filter((group) => typeof group === "string");
  return {
    user: usernamePrefix + name,
    groups: groups.map((group) => groupsPrefix + group).filter((group) => !isReserved(group)),
  };
}
