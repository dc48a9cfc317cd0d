import { isRecord } from "@/lib/shared/collections";
import { PROGRESS_TYPE } from "@/lib/shared/progress";
import { afterProgress } from "./jobs";

/** A reply that is not a success. `status` is 0 when none came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly body: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export type Params = Record<string, string | number | boolean | null | undefined>;

export function withParams(path: string, params: Params): string {
  const entries = Object.entries(params).flatMap(([key, value]) =>
    value || value === 0 ? [[key, String(value)]] : [],
  );
  return entries.length > 0 ? `${path}?${new URLSearchParams(entries)}` : path;
}

/** GET, or POST when there is a body. */
export async function request<T>(path: string, body?: unknown, init: RequestInit = {}): Promise<T> {
  const post = body !== undefined && { method: "POST", body: JSON.stringify(body) };
  const headers = {
    accept: `application/json, ${PROGRESS_TYPE}`,
    ...(post && { "content-type": "application/json" }),
  };
  const response = await fetch(path, { ...post, headers, ...init })
    .then(afterProgress)
    .catch(() => {
      throw new ApiError(
        0,
        "offline",
        "The dashboard's server does not answer. Check that ingress-doctor is still running.",
      );
    });
  if (response.ok) return (response.status === 204 ? undefined : response.json()) as T;

  // A proxy in front of the dashboard may answer with a page of its own.
  const reply: unknown = await response.json().catch(() => undefined);
  if (!isRecord(reply) || !isRecord(reply.error))
    throw new ApiError(
      response.status,
      "http",
      `The dashboard's server answered with HTTP ${response.status}.`,
    );
  throw new ApiError(response.status, String(reply.error.code), String(reply.error.message), reply);
}
