import { UserError } from "@/lib/shared/errors";

/** Anyone can send a link to the sign-in page, so its address holds a code and never the words. */
const PROBLEMS = {
  expired: "This sign-in has expired, or began in another browser.",
  "provider-unreachable":
    "The dashboard cannot read the identity provider. An administrator can check --oidc-issuer.",
  "client-rejected":
    "The identity provider did not accept the dashboard as its client. An administrator can check the client's id and secret, and --oidc-client-auth.",
  denied:
    "The sign-in was cancelled, or the identity provider does not let your account use this dashboard.",
  "provider-refused":
    "The identity provider did not sign you in. The dashboard's log has its reason.",
  "no-name":
    "The ID token lacks the claim that names you. An administrator can check --oidc-username-claim and --oidc-scopes.",
  "email-unverified":
    "Your email address is not verified at the identity provider. Verify it there, then sign in again.",
  "name-reserved": "Names that start with system: are reserved, and cannot sign in.",
  "token-rejected":
    "The API server does not accept this provider's tokens. An administrator can make it trust them, or turn on impersonation.",
  "too-large": "This sign-in is too large for cookies. Have the provider send fewer groups.",
  unreachable: "The dashboard cannot reach the API server. Try again in a moment.",
  other: "Try again. If it keeps failing, the dashboard's log has the reason.",
} as const;

export type SignInProblem = keyof typeof PROBLEMS;

function known(code: unknown): SignInProblem {
  return typeof code === "string" && Object.hasOwn(PROBLEMS, code)
    ? (code as SignInProblem)
    : "other";
}

export function describeSignInProblem(code: unknown): string {
  return PROBLEMS[known(code)];
}

/** `detail` goes to the log only, since it may hold the words of a provider or of a link's sender. */
export function signInError(problem: SignInProblem, detail: string = PROBLEMS[problem]): UserError {
  return new UserError("unauthorized", detail, { problem });
}

export function signInProblemOf(error: UserError): SignInProblem {
  return known(error.extra.problem ?? error.code);
}
