/** The one reader of what people paste where a URL is asked for. */
import { isUserError, UserError } from "@/lib/shared/errors";
import { hasScheme, isMethod, requestOf, type WrittenRequest } from "../request";
import { readCurl } from "./curl";
import { redactHeader, redactParameters } from "./redact";

export { REDACTED, withoutRedacted } from "./redact";

export const LONGEST_PASTE = 65_536;

/** What may come before the command: a code block's language, a prompt, and what runs it. */
const CURL =
  /^(?!\w+:\/\/)(?:(?:(?:ba|z)?sh|shell|console)\s+)?(?:.{0,80}?[$%#>❯]\s*|➜.{0,80}?\s)??(?:sudo\s+|time\s+|kubectl\s.{0,200}?\s--\s+)?(?:[\w/]{0,20}\/bin\/)?(?=curl(?:\.exe)?\s)/i;
const IPV6_HOST = /^\[[\da-f.]*:[\da-f.]*:[\da-f:.]*\]/i;
const MOST_WRAPPERS = 6;
const CLOSERS: Record<string, string> = {
  '"': '"',
  "'": "'",
  "`": "`",
  "“": "”",
  "‘": "’",
  "«": "»",
  "<": ">",
  "(": ")",
  "[": "]",
  "{": "}",
};

/** Takes off quotes, brackets, and the link syntax of Markdown and Slack. No URL starts like those. */
function unwrapped(pasted: string): string {
  let text = pasted.trim();
  for (let depth = 0; depth < MOST_WRAPPERS && !IPV6_HOST.test(text); depth++) {
    const closer = CLOSERS[text.charAt(0)];
    const end = closer ? text.lastIndexOf(closer) : -1;
    const link = /^\[[^\]]*\]\((\S+)\)[.,;:!?]?$|^<([^\s|]+)\|[^>]*>[.,;:!?]?$/.exec(text);
    if (link) text = link[1] ?? link[2] ?? "";
    else if (end > 0 && /^[.,;:!?]?$/.test(text.slice(end + 1))) text = text.slice(1, end).trim();
    else break;
  }
  return text;
}

function isCurlCommand(pasted: string): boolean {
  return CURL.test(unwrapped(pasted));
}

/**
 * A URL is taken as it is. A curl command also gives its method and headers, without their
 * credentials, so that the result may be shown, linked to and shared.
 */
export function readPaste(pasted: string): WrittenRequest {
  if (pasted.length > LONGEST_PASTE)
    throw new UserError(
      "bad-request",
      `Cannot trace this: it is longer than ${LONGEST_PASTE} characters. Of a curl command, leave out the body.`,
    );
  const text = unwrapped(pasted);
  if (CURL.test(text)) {
    const { url, method, headers } = readCurl(text.replace(CURL, ""));
    return { url: redactParameters(url), method, headers: headers.map(redactHeader) };
  }
  // As a browser's console writes a request: GET https://shop.example.com/cart 404 (Not Found)
  const [, method = "", target = ""] = /^([A-Z]+) +(\S+)/.exec(text) ?? [];
  if (isMethod(method) && hasScheme(target)) return { url: target, method };
  const isOnTlsPort = !hasScheme(text) && /^[^/?#]*:443(?![^/?#])/.test(text);
  return { url: isOnTlsPort ? `https://${text}` : text };
}

/** `url` may be any paste. A method or header that is given beside it wins over the paste's own. */
export function withPasteRead<W extends WrittenRequest>(written: W): W {
  const { url, method, headers = [] } = readPaste(written.url);
  const nameOf = (line: string): string => line.split(":", 1)[0]?.trim().toLowerCase() ?? "";
  const given = new Set(written.headers?.map(nameOf));
  const pasted = headers.filter((line) => !given.has(nameOf(line)));
  return {
    ...written,
    url,
    method: written.method ?? method,
    headers: pasted.length > 0 ? [...pasted, ...(written.headers ?? [])] : written.headers,
  };
}

function attempt(text: string): { written?: WrittenRequest; host?: string; problem?: string } {
  try {
    const written = readPaste(text);
    return { written, host: requestOf(written).host };
  } catch (error) {
    if (isUserError(error)) return { problem: error.message };
    throw error;
  }
}

/** The request that a search's text stands for. Undefined when it is only words. */
export function urlSearchedFor(text: string): WrittenRequest | undefined {
  const { written, host = "" } = attempt(text);
  return written && (hasScheme(written.url) || /[.:]/.test(host)) ? written : undefined;
}

/** Why a search's text, which is plainly meant as a request, is none. */
export function whyUnreadable(text: string): string | undefined {
  return isCurlCommand(text) || hasScheme(text) ? attempt(text).problem : undefined;
}

/** What a search box keeps of its text, which goes into the page's address. */
export function searchTextOf(typed: string): string {
  // "curl shop" may be a search for two words.
  if (isCurlCommand(typed) && /\s-|:\/\//.test(typed)) return urlSearchedFor(typed)?.url ?? "curl";
  return typed.replace(/(?<=:\/\/)[^/?#\s]*@/, "");
}
