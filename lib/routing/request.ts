import { UserError } from "@/lib/shared/errors";
import { shellCommand } from "@/lib/shared/text";
import { percentEncode, toBytes } from "./bytes";
import type { Request } from "./types";

/** nginx refuses a longer request line by default. */
const MAX_URL_LENGTH = 8_000;
const MAX_HEADERS = 100;

const URL_PARTS = /^(?:([a-z][a-z0-9+.-]*):\/\/)?([^/?#]*)([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is;
const AUTHORITY = /^([\w.-]+|\[[0-9a-f:.]+\])(?::(\d{1,5}))?$/i;

export const USUAL_PORTS = { http: 80, https: 443 } as const;

/** The port that the client dials: the URL's, whatever a Host header says. */
export function dialledPortOf({ url, scheme }: Request): number {
  const written = /:(\d+)$/.exec(URL_PARTS.exec(url.trim())?.[2] ?? "")?.[1];
  return written ? Number(written) : USUAL_PORTS[scheme];
}

export function hasScheme(url: string): boolean {
  return URL_PARTS.exec(url)?.[1] !== undefined;
}

export function isMethod(text: string): boolean {
  return /^[a-z-]{1,32}$/i.test(text);
}

/** Splits a URL by hand, because `URL` would clean the very `..` and escapes that are being traced. */
export function parseRequest(
  url: string,
  headers: Record<string, string> = {},
  method = "GET",
): Request {
  const refuse = (problem: string): UserError =>
    new UserError("bad-request", `Cannot trace this URL: ${problem}.`);
  if (url.length > MAX_URL_LENGTH) throw refuse(`it is longer than ${MAX_URL_LENGTH} characters`);

  if (!isMethod(method)) throw refuse("its method is not a word such as GET or POST");

  const [, written = "http", rawAuthority = "", path = "", query, fragment] =
    URL_PARTS.exec(url.trim()) ?? [];
  const scheme = written.toLowerCase();
  if (scheme !== "http" && scheme !== "https") throw refuse(`${scheme} is not http or https`);
  if (rawAuthority.includes("@")) throw refuse("it holds a user name or password; remove them");
  if (!rawAuthority) throw refuse("it has no host; write it like https://shop.example.com/cart");

  const lowered = Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const authority = lowered.host ?? asciiAuthority(rawAuthority, scheme);
  const host = AUTHORITY.exec(authority)?.[1];
  // Several words may be some command, with its credentials.
  if (!host && /\s/.test(authority))
    throw refuse("it does not start with a host name; give a URL or a curl command");
  if (!host) throw refuse(`${JSON.stringify(authority)} is not a host name`);
  return {
    url,
    method: method.toUpperCase(),
    scheme,
    authority,
    host: host.toLowerCase().replace(/\.$/, ""),
    path: asSent(path) || "/",
    query: query === undefined ? undefined : asSent(query),
    fragment,
    headers: lowered,
  };
}

/** A request as a user gives it. */
export interface WrittenRequest {
  url: string;
  method?: string;
  /** Each as `Name: value`. */
  headers?: string[];
  /** The Gateway or controller to ask, when several serve the host. */
  via?: string;
}

export function requestOf({ url, method, headers = [] }: WrittenRequest): Request {
  return parseRequest(url, parseHeaders(headers), method);
}

/** The request, and its twin over HTTPS if the URL names neither a scheme nor HTTP's port. */
export function requestsOf(written: WrittenRequest): [Request] | [Request, Request] {
  const request = requestOf(written);
  return hasScheme(written.url) || /^[^/?#]*:80(?![^/?#])/.test(written.url)
    ? [request]
    : [request, requestOf({ ...written, url: `https://${written.url}` })];
}

/** Clients send an international name as punycode, and leave out the scheme's own port. */
function asciiAuthority(authority: string, scheme: string): string {
  const candidate = `${scheme}://${authority}`;
  if (/[^\0-\x7f]/.test(authority) && URL.canParse(candidate)) return new URL(candidate).host;
  return authority.replace(scheme === "http" ? /:80$/ : /:443$/, "");
}

function asSent(text: string): string {
  return percentEncode(toBytes(text), /[^!-~]/g);
}

/** Headers as a page's field and its address hold them, one to a line. */
export function headerLines(text = ""): string[] {
  return text.split("\n").filter((line) => line.trim());
}

export function parseHeaders(lines: readonly string[]): Record<string, string> {
  if (lines.length > MAX_HEADERS)
    throw new UserError("bad-request", `A trace takes at most ${MAX_HEADERS} headers.`);
  const headers = new Map<string, string>();
  for (const [position, line] of lines.entries()) {
    const [, name, value = ""] = /^([\w!#$%&'*+.^`|~-]+):([^\r\n\0]*)$/.exec(line.trim()) ?? [];
    // The line is not quoted back, because it may hold a credential.
    if (!name)
      throw new UserError(
        "bad-request",
        `Header ${position + 1} is not of the form 'Name: value'.`,
      );
    const key = name.toLowerCase();
    const earlier = headers.get(key);
    headers.set(
      key,
      earlier === undefined
        ? value.trim()
        : `${earlier}${key === "cookie" ? ";" : ","} ${value.trim()}`,
    );
  }
  return Object.fromEntries(headers);
}

export function portOf({ scheme, authority }: Request): number {
  return Number(/:(\d+)$/.exec(authority)?.[1] ?? USUAL_PORTS[scheme]);
}

export function withQuery(path: string, query: string | undefined): string {
  return query === undefined ? path : `${path}?${query}`;
}

/** With `address`, curl goes straight to the controller, whatever DNS says. */
export function curlCommand(request: Request, address?: string): string {
  const target = `${request.scheme}://${request.authority}${withQuery(request.path, request.query)}`;
  const headers = Object.entries(request.headers)
    .filter(([name]) => name !== "host")
    .flatMap(([name, value]) => ["-H", value === "" ? `${name};` : `${name}: ${value}`]);
  const method = { GET: [], HEAD: ["--head"] }[request.method] ?? ["-X", request.method];
  const peer = address?.includes(":") ? `[${address}]` : address;
  const connect = peer && peer !== request.host ? ["--connect-to", `::${peer}:`] : [];
  return shellCommand([
    "curl",
    "-i",
    "--path-as-is",
    "--globoff",
    ...method,
    ...connect,
    ...headers,
    target,
  ]);
}
