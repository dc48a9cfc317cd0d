import { ReadableStream } from "node:stream/web";
import { isUserError } from "@/lib/shared/errors";
import type { Monitor } from "../runtime";
import { holdsPacked, unpacked } from "./packed-json";

const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

export function json(value: unknown, status = 200): Response {
  return holdsPacked(value)
    ? streamOf(unpacked(value), "application/json", status)
    : Response.json(value ?? {}, { status, headers: PRIVATE });
}

/** Takes a chunk only when the client is ready for it. */
export function streamOf(chunks: AsyncIterable<Uint8Array>, type: string, status = 200): Response {
  const headers = { ...PRIVATE, "content-type": type, "x-accel-buffering": "no" };
  return new Response(ReadableStream.from(chunks) as BodyInit, { status, headers });
}

export function errorReply(error: unknown, monitor: Monitor): Response {
  if (isUserError(error))
    return json(
      { ...error.extra, error: { code: error.code, message: error.message } },
      error.status,
    );
  monitor.crashed(error);
  const message = "ingress-doctor hit a bug. Its log has the details; please report them.";
  return json({ error: { code: "internal", message } }, 500);
}

export function redirectTo(location: string): Response {
  return new Response(null, { status: 303, headers: { ...PRIVATE, location } });
}

export function withCookies(response: Response, cookies: readonly string[]): Response {
  for (const cookie of cookies) response.headers.append("set-cookie", cookie);
  return response;
}
