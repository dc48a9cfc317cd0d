import { isRecord } from "@/lib/shared/collections";

type Rewrite = (text: string) => string;

/** A copy of JSON data with every string rewritten. */
export function mapStrings<T>(value: T, rewrite: Rewrite, rewriteKey: Rewrite = (key) => key): T {
  if (typeof value === "string") return rewrite(value) as T;
  if (Array.isArray(value))
    return value.map((item: unknown) => mapStrings(item, rewrite, rewriteKey)) as T;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return Object.fromEntries(
    entries.map(([key, inner]) => [rewriteKey(key), mapStrings(inner, rewrite, rewriteKey)]),
  ) as T;
}

/** Drops `user:password@`, and query values other than small numbers and a rewrite's variables. */
export function withoutCredentials(text: string): string {
  return text
    .replace(/:\/\/[^\s"'<>]{0,2000}@/g, "://")
    .replace(
      /([?&#][\w.%~-]{1,200}=)(?!(?:\d{1,3}|\$\{?\w+\}?)(?:[&#\s"']|$))[^&#\s"']+/g,
      "$1hidden",
    );
}
