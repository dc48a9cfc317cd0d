import { isUserError, messageOf, UserError, type ErrorCode } from "@/lib/shared/errors";
import { valueAt } from "@/lib/snapshot/refs";
import type { ClusterContext } from "./kubeconfig";

const LONGEST_MESSAGE = 600;

/** A validation error can quote a whole object, with whatever secrets it holds. */
const QUOTED_TEXT = /Invalid value: "[^"\\]*(?:\\.[^"\\]*)*": /g;
const QUOTED_STRUCTURE = /Invalid value: [\w.*&[\]]{0,80}[{[].*[}\]]: /s;

export function statusMessage(status: number, body: unknown): string {
  const message = valueAt(body, ["message"]);
  if (typeof message !== "string" || message === "") return `HTTP ${status}`;
  const short = message
    .replace(QUOTED_TEXT, (quoted) =>
      quoted.length > 160 || quoted.includes('\\":') ? "" : quoted,
    )
    .replace(QUOTED_STRUCTURE, "");
  return short.length > LONGEST_MESSAGE ? `${short.slice(0, LONGEST_MESSAGE)}…` : short;
}

const CODE_BY_STATUS: Record<number, ErrorCode> = {
  403: "forbidden",
  404: "not-found",
  409: "conflict",
};

/** A reply that is not a success, or an ERROR event in a watch. */
export class ApiError extends UserError {
  constructor(
    context: ClusterContext,
    readonly apiStatus: number,
    body: unknown,
  ) {
    super(
      apiStatus === 401 ? "login-expired" : (CODE_BY_STATUS[apiStatus] ?? "api-error"),
      describeStatus(context, apiStatus, body),
    );
  }
}

function describeStatus({ name }: ClusterContext, status: number, body: unknown): string {
  if (status === 401)
    return `The API server of "${name}" rejected the credentials (401 Unauthorized): the login has expired or is not valid. Log in again.`;
  const answer = `The API server of "${name}" answered: ${statusMessage(status, body).replace(/\.$/, "")}.`;
  if (status === 403) return `${answer} Ask the cluster's administrator for that right.`;
  return status >= 429 ? `${answer} Check the control plane's health, then try again.` : answer;
}

export function hasStatus(error: unknown, status: number): boolean {
  return (error as Partial<ApiError> | undefined)?.apiStatus === status;
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was cut",
  ENOTFOUND: "its name does not resolve",
  EAI_AGAIN: "its name does not resolve",
  ETIMEDOUT: "it did not answer in time",
  EHOSTUNREACH: "there is no route to it",
  ENETUNREACH: "there is no route to it",
};

/** No reply came, or only part of one. */
export class NetworkError extends UserError {
  constructor(
    { name, server }: ClusterContext,
    error: unknown,
    /** False only when the request certainly never left. */
    readonly mayHaveArrived: boolean,
  ) {
    const code = String(valueAt(error, ["code"]));
    const step = /CERT|SSL|TLS|SIGNATURE/.test(code)
      ? "Check the certificates in the kubeconfig."
      : "Check that the cluster is running, and your network or VPN.";
    super(
      "unreachable",
      `The API server of "${name}" at ${server} is unreachable: ${CAUSES[code] ?? messageOf(error)}. ${step}`,
    );
  }
}

export function asUserError(error: unknown): UserError {
  return isUserError(error) ? error : new UserError("api-error", messageOf(error));
}
