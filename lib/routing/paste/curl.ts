/** The request that a curl command sends. */
import { hasScheme, type WrittenRequest } from "../request";
import { curlOptions, type CurlOption } from "./curl-options";
import { REDACTED } from "./redact";
import { shellWords, unreadable } from "./shell-words";

const DATA = /^(data(-\w+)?|json)$/;

/** They change the request in a way that the line does not show. */
function refuseUnseen(options: readonly CurlOption[]): void {
  for (const [name, value] of options) {
    if (name === "config" || (name === "header" && value.startsWith("@")))
      throw unreadable(`its --${name} reads a file; put what the file holds into the command`);
    if (name === "request-target")
      throw unreadable("--request-target is not supported; put the path into the URL");
  }
}

function valuesOf(options: readonly CurlOption[], wanted: RegExp): string[] {
  return options.flatMap(([name, value]) => (wanted.test(name) ? value : []));
}

function methodOf(options: readonly CurlOption[]): string {
  const has = (wanted: RegExp): boolean => valuesOf(options, wanted).length > 0;
  const named = valuesOf(options, /^request$/).at(-1);
  if (named) return named.toUpperCase();
  if (has(/^head$/)) return "HEAD";
  if (has(/^upload-file$/)) return "PUT";
  return has(/^form(-string)?$/) || (has(DATA) && !has(/^get$/)) ? "POST" : "GET";
}

function encoded(parameter: string): string {
  const start = parameter.indexOf("=") + 1;
  const value = new URLSearchParams({ v: parameter.slice(start) }).toString().slice(2);
  return (start > 1 ? parameter.slice(0, start) : "") + value;
}

function urlOf(options: readonly CurlOption[]): string {
  const has = (wanted: string): boolean => options.some(([name]) => name === wanted);
  // The 2 of `2>&1` is no URL.
  const words = valuesOf(options, /^url$/).filter((word) => !/^\d?$/.test(word));
  const [word, another] = words.some(hasScheme) ? words.filter(hasScheme) : words;
  if (word === undefined) throw unreadable("it has no URL");
  if (another !== undefined)
    throw unreadable("it has several URLs, or an option that we do not know; keep one URL");

  const unescaped = has("globoff") ? word : word.replace(/\\([[\]{}])/g, "$1");
  const [, origin = "", path = "", query, fragment = ""] =
    /^(.*?:\/\/[^/?#]*)([^?#]*)(?:\?([^#]*))?(#.*)?$/s.exec(
      hasScheme(unescaped) ? unescaped : `http://${unescaped}`,
    ) ?? [];
  const isCleaned = !has("path-as-is") && /\/\.\.?(\/|$)/.test(path);
  const isDataInQuery = has("get");
  const parameters = [
    ...(query === undefined ? [] : [query]),
    ...options.flatMap(([name, value]) => {
      if (name !== "url-query" && !(isDataInQuery && DATA.test(name))) return [];
      return name === "url-query" || name === "data-urlencode" ? encoded(value) : value;
    }),
  ];
  return [
    // A WebSocket opens with an HTTP request.
    origin.replace(/^ws(?=s?:)/i, "http"),
    isCleaned ? new URL(`http://host${path}`).pathname : path,
    parameters.length > 0 ? `?${parameters.join("&")}` : "",
    fragment,
  ].join("");
}

/** A header of the user's own takes the place of one that an option implies. */
function headersOf(options: readonly CurlOption[], hasUser: boolean): string[] {
  const last = (wanted: RegExp): string | undefined => valuesOf(options, wanted).at(-1);
  const given = valuesOf(options, /^header$/).filter((line) => /[:;]/.test(line));
  const names = new Set(given.map((line) => line.split(/[:;]/, 1)[0]?.toLowerCase()));
  const json = last(/^json$/) !== undefined && "application/json";
  const implied = {
    Authorization: (hasUser || last(/^(user|oauth2-bearer)$/)) && REDACTED,
    // Without `=`, it names a file.
    Cookie: valuesOf(options, /^cookie$/)
      .filter((value) => value.includes("="))
      .join("; "),
    "User-Agent": last(/^user-agent$/),
    Referer: last(/^referer$/),
    Accept: json,
    "Content-Type": json,
  };
  return [
    // `Name:` removes a header, and `Name;` sends it empty.
    ...given
      .filter((line) => !/^[^:]*:\s*$/.test(line))
      .map((line) => line.replace(/^([^:;]*);\s*$/, "$1:")),
    ...Object.entries(implied).flatMap(([name, value]) =>
      value && !names.has(name.toLowerCase()) ? `${name}: ${value}` : [],
    ),
  ];
}

/** Its credentials are still there, but for a user name and password. */
export function readCurl(line: string): Required<Omit<WrittenRequest, "via">> {
  const options = curlOptions(shellWords(line).slice(1));
  refuseUnseen(options);
  const written = urlOf(options);
  const url = written.replace(/^([^/]*\/\/)[^/?#]*@/, "$1");
  return { url, method: methodOf(options), headers: headersOf(options, url !== written) };
}
