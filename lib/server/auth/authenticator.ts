import type { RepairContext } from "@/lib/repair/context";
import type { Session } from "../cluster-access";
import type { Granted } from "../team/rights";

export interface Access extends Pick<RepairContext, "snapshot" | "writer" | "maySee"> {
  /** The rights that `snapshot` is filtered by. Missing if the caller sees all. */
  granted?: Granted;
  /** Stays the same until something changes that the caller may see. Missing if they see all. */
  revision?(): unknown;
}

export interface Caller {
  name?: string;
  /** A browser sends a cookie by itself, so such a request must also prove where it comes from. */
  proof: "bearer" | "cookie" | "none";
  /** The part of the cluster that this caller may use. Missing when that is all of it. */
  access?(): Promise<Access>;
}

/** What a caller is identified for. A notice goes to a stream that is already open. */
export type Purpose = "read" | "write" | "notice";

/** Decides who comes in. Cookies are given as Set-Cookie values. */
export interface Authenticator {
  readonly signIn: Session["signIn"];
  /** Tells a visitor who is not signed in what to do. */
  readonly hint: string;
  /** The dashboard's own origin for this request; undefined when the Host is not ours. */
  originOf(request: Request): string | undefined;
  identify(request: Request, purpose?: Purpose): Promise<Caller | undefined>;
  /** Undefined for a wrong token. */
  admit(request: Request, token: string): Promise<string[] | undefined>;
  /** Ends the request's session, so that no copy of its cookie works. */
  endSession(request: Request): Promise<void>;
  clearCookies(request: Request): string[];
  /** The two legs of a sign-in at an identity provider. */
  readonly provider?: Record<"begin" | "finish", (request: Request) => Promise<Response>>;
}

export function bearerOf(request: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
}
