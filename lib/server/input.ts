import english from "zod/v4/locales/en.js";
import * as z from "zod/mini";
import { messageOf, UserError } from "@/lib/shared/errors";
import { describeField, type FieldPath } from "@/lib/snapshot/refs";

export type Schema<T> = z.core.$ZodType<T>;

const DEFAULT_BODY_BYTES = 64 * 1024;

function check<T>(schema: Schema<T>, value: unknown, place: string): T {
  const parsed = z.safeParse(schema, value, { error: english().localeError });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = describeField((issue?.path ?? []) as FieldPath);
  throw new UserError(
    "bad-request",
    `Bad ${field && `"${field}" in the `}${place}: ${issue?.message}.`,
  );
}

export function readQuery<T>(request: Request, schema: Schema<T>): T {
  const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== "");
  return check(schema, Object.fromEntries(given), "query");
}

/** No body at all reads as `{}`. */
export async function readBody<T>(
  request: Request,
  schema: Schema<T>,
  mostBytes = DEFAULT_BODY_BYTES,
): Promise<T> {
  const type = request.headers.get("content-type");
  const notJson = new UserError("unsupported-media-type", "Send the body as application/json.");
  if (type !== null && !/^application\/json\s*(;|$)/i.test(type)) throw notJson;

  const text = await readText(request, mostBytes);
  if (text && type === null) throw notJson;
  let value: unknown;
  try {
    value = JSON.parse(text || "{}");
  } catch (error) {
    throw new UserError("bad-request", `The body is not JSON: ${messageOf(error)}.`);
  }
  return check(schema, value, "body");
}

async function readText(request: Request, mostBytes: number): Promise<string> {
  const tooLarge = new UserError("too-large", `The body is over the limit of ${mostBytes} bytes.`);
  if (Number(request.headers.get("content-length")) > mostBytes) throw tooLarge;
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling the stream would close the socket before the refusal is sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > mostBytes) throw tooLarge;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
