import { percentEncode, toBytes } from "../../bytes";
import { matchPattern } from "../../pcre/match";
import { compilePattern } from "../../pcre/parse";
import { withQuery } from "../../request";
import type { Request } from "../../types";
import { rewrites, type Location } from "./locations";
import { variablesIn } from "./variables";

const UNSAFE_IN_PATH = /[^!-~]|["#%<>?\\^`{|}]/g;
const UNSAFE_IN_QUERY = /[^!-~]|["#%&+;<>?\\^`{|}]/g;

const LONGEST_PARAMETER = 4_096;

export type Rewrite =
  | { state: "unchanged" }
  | { state: "rewritten" | "redirect"; uri: string; captures: string[] }
  | { state: "empty"; captures: string[] }
  | { state: "unknown"; reason: string };

export function escapePath(bytes: string): string {
  return percentEncode(bytes, UNSAFE_IN_PATH);
}

/** Runs `rewrite "(?i)<path>" <target> break` on the normalised path. */
export function applyRewrite(location: Location, request: Request, path: string): Rewrite {
  if (!rewrites(location)) return { state: "unchanged" };
  const target = toBytes(location.target ?? "");
  if (target.length > LONGEST_PARAMETER)
    return {
      state: "unknown",
      reason: `The rewrite-target is longer than ${LONGEST_PARAMETER} bytes, which is nginx's limit for one parameter.`,
    };
  const [variable] = variablesIn(target);
  if (variable !== undefined)
    return {
      state: "unknown",
      reason: `The rewrite-target uses the nginx variable $${variable}, which we do not model.`,
    };
  if (/[\s;{}"'\\]/.test(target))
    return {
      state: "unknown",
      reason: "The rewrite-target holds characters that nginx reads as configuration syntax.",
    };

  const match = matchPattern(compilePattern(location.path), path);
  if (match.state === "unknown")
    return { state: "unknown", reason: `The path cannot be run as a pattern: ${match.reason}.` };
  if (match.state === "missed") return { state: "unchanged" };

  const { captures } = match;
  const expand = (template: string, escape: (capture: string) => string): string =>
    template.replace(/\$([1-9])/g, (_, digit: string) => escape(captures[Number(digit) - 1] ?? ""));
  // nginx escapes captures for a query or a redirect only when the request's path had escapes.
  const asQuery = (capture: string): string =>
    /[%+]/.test(request.path) ? percentEncode(capture, UNSAFE_IN_QUERY) : capture;

  const dropsQuery = target.endsWith("?");
  const template = dropsQuery ? target.slice(0, -1) : target;
  const original = dropsQuery ? undefined : request.query || undefined;
  if (/^https?:\/\//.test(template)) {
    const url = unescapeRedirect(expand(template, asQuery));
    return {
      state: "redirect",
      uri: original ? `${url}${template.includes("?") ? "&" : "?"}${original}` : url,
      captures,
    };
  }

  const [pathTemplate = "", queryTemplate] = template.split(/\?(.*)/s);
  const newPath = expand(pathTemplate, (capture) => capture);
  if (newPath === "") return { state: "empty", captures };
  const added = queryTemplate === undefined ? undefined : expand(queryTemplate, asQuery);
  const query = added !== undefined && original ? `${added}&${original}` : added || original;
  return { state: "rewritten", uri: withQuery(escapePath(newPath), query), captures };
}

/** Before its first `?`, nginx decodes the escapes of a redirect that stand for bytes above `%`. */
function unescapeRedirect(url: string): string {
  const [before = "", after = ""] = url.split(/((?:\?|%3F).*)/is);
  const decoded = before.replace(/%([0-9a-f]{2})/gi, (escape, hex: string) => {
    const code = parseInt(hex, 16);
    return code > 0x25 && code < 0x7f ? String.fromCharCode(code) : escape;
  });
  return decoded + after.replace(/^%3F/i, "?");
}
