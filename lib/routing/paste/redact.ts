/** Takes the credentials out of a pasted request, and keeps what routes are likely to test. */
import { isCredentialName, SWITCH } from "@/lib/shared/credentials";

/** Stands for a value that was left out. A trace that it could decide is unknown. */
export const REDACTED = "REDACTED";

/** What clients say of themselves and of the content. */
const DESCRIPTIVE_HEADER =
  /^(host|authority|origin|accept(-\w+)?|content-(type|length|encoding)|user-agent|cache-control|connection|upgrade|priority|sec-(ch|fetch)-[\w-]+|x-requested-with|x-forwarded-(host|proto|port|for)|x-real-ip)$/i;

/** A word, a short code or a number. */
const PLAIN_WORD = /^(\p{Lu}?\p{Ll}{1,15}|[\p{L}\p{N}]{1,6}|\d{1,10})$/u;
const MOST_PLAIN_WORDS = 4;

/** A token can have any name, so only a few plain words are kept. */
function kept(name: string, value: string): string {
  const words = value.replace(/%[\da-f]{2}/gi, " ").match(/[\p{L}\p{N}]+/gu) ?? [];
  const isPlain = words.length <= MOST_PLAIN_WORDS && words.every((word) => PLAIN_WORD.test(word));
  return SWITCH.test(value) || (isPlain && !isCredentialName(name)) ? value : REDACTED;
}

/** A part with no `=` is all value. */
function mapPairs(
  text: string,
  separator: string,
  keep: (name: string, value: string) => string,
): string {
  return text
    .split(separator)
    .map((pair) => {
      const start = pair.indexOf("=") + 1;
      const [name, value] = [pair.slice(0, start), pair.slice(start)];
      // Base64 ends in `=`, which would make a token pass for a name.
      if (/^(=|%3D)*$/i.test(value) && start > 0) return kept("", pair) === pair ? pair : REDACTED;
      return value ? name + keep(name.slice(0, -1), value) : pair;
    })
    .join(separator);
}

export function redactHeader(line: string): string {
  const start = line.indexOf(":") + 1;
  const [name, value] = [line.slice(0, start - 1).trim(), line.slice(start).trim()];
  if (!value || DESCRIPTIVE_HEADER.test(name)) return line;
  return name.toLowerCase() === "cookie"
    ? `${name}: ${mapPairs(value, ";", (_name, text) => (SWITCH.test(text.trim()) ? text : REDACTED))}`
    : `${name}: ${kept(name, value)}`;
}

/** The path stays, since it is what is traced. */
export function redactParameters(url: string): string {
  return url.replace(
    /([?#])([^#]*)/g,
    (_all, mark: string, parameters: string) => mark + mapPairs(parameters, "&", kept),
  );
}

/** The headers to send for real: a stand-in would count as a failed login. */
export function withoutRedacted(headers: Record<string, string>): Record<string, string> {
  const sent = Object.entries(headers).flatMap(([name, value]) => {
    const parts = (name === "cookie" ? value.split(";") : [value]).filter(
      (part) => !part.endsWith(REDACTED),
    );
    return parts.length > 0 ? [[name, parts.join(";").trim()]] : [];
  });
  return Object.fromEntries(sent);
}
