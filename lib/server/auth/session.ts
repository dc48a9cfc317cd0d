import { messageOf, UserError } from "@/lib/shared/errors";
import type { Authenticator } from "./authenticator";
import { errorReply, json, withCookies } from "../http/replies";
import type { Runtime } from "../runtime";
import type { Session } from "../cluster-access";

export async function sessionOf(
  { authenticator, options }: Runtime,
  request: Request,
): Promise<Session> {
  const caller = await authenticator.identify(request);
  return {
    mode: options.team ? "team" : "laptop",
    signIn: authenticator.signIn,
    signedIn: caller !== undefined,
    readOnly: options.readOnly,
    loopback: options.loopback,
    probes: options.probes,
    user: caller?.name,
    namespace: caller && options.namespace,
  };
}

/** People paste the printed link, or its whole line, as often as the token in it. */
export function tokenIn(pasted: string): string {
  const query = /https?:\/\/[^\s?]+\?([^\s#]+)/.exec(pasted)?.[1];
  return new URLSearchParams(query).get("token") ?? pasted.trim();
}

export async function signIn(
  { authenticator }: Runtime,
  request: Request,
  token: string,
): Promise<Response> {
  const cookies = await authenticator.admit(request, tokenIn(token));
  if (!cookies)
    throw new UserError("unauthorized", `That token was not accepted. ${authenticator.hint}`);
  return withCookies(json({ signedIn: true }), cookies);
}

export async function signOut(
  { authenticator, monitor }: Runtime,
  request: Request,
): Promise<Response> {
  const reply = await authenticator.endSession(request).then(
    () => json({ signedIn: false }),
    (error: unknown) => {
      const message = `This browser is signed out, but a copy of its cookie may work until the session expires. ${messageOf(error)}`;
      return errorReply(new UserError("storage", message), monitor);
    },
  );
  return withCookies(reply, authenticator.clearCookies(request));
}

export function providerOf({ authenticator }: Runtime): NonNullable<Authenticator["provider"]> {
  if (!authenticator.provider)
    throw new UserError("not-found", "This dashboard has no single sign-on.");
  return authenticator.provider;
}
