import { atLeast, hasChange } from "@/lib/shared/version";
import { parseBool } from "../../flags";
import type { AnnotationReference } from "./annotation-references";
import { isAuthUrl, isCacheDuration, METHOD } from "./annotation-values";

/**
 * What the controller does about a value that it cannot use.
 *
 * - `default`: it goes on as if the annotation were not there.
 * - `omitted`: it writes no directive, so nginx's default applies in place of the ConfigMap's.
 * - `skipped`: it also forgets every other annotation of the same parser.
 * - `denied`: the Ingress's paths answer 503.
 * - `forbidden`: its hosts answer 403.
 * - `dropped`: it ignores the whole Ingress.
 * - `unloadable`: it hands the value to nginx, which refuses the configuration.
 * - `timeout`: nginx gives up on the backend at once, with 504.
 * - `malformed`: nginx writes it into a reply header, line breaks included.
 */
export type Effect =
  | "default"
  | "omitted"
  | "skipped"
  | "denied"
  | "forbidden"
  | "dropped"
  | "unloadable"
  | "timeout"
  | "malformed";

/** A test that a parser makes itself, with validation on or off. */
export interface ParserTest {
  passes(value: string, version: string): boolean;
  expected: string;
  effect: Effect;
}

/** How a parser reads one annotation. An effect that is not given is `default`. */
export interface Field {
  name: string;
  /** When validation refuses the value. */
  refused?: Effect;
  /** When validation is off and Go cannot convert the value. */
  unconverted?: Effect;
  /** When the value is empty. */
  blank?: Effect;
  test?: ParserTest;
  reference?: AnnotationReference & { effect: Effect };
  /** It is read only when this holds of the annotations read before it. */
  when?(values: ReadonlyMap<string, string>): boolean;
}

/** The fields are read in order, and any effect but `default` ends the parser. */
export interface Parser {
  /** What its annotations set up, for a sentence. */
  purpose: string;
  /** Without a value for the first field, the others are never read. */
  needsFirst?: true;
  fields: Field[];
}

const fields = (names: string, rest: Omit<Field, "name"> = {}): Field[] =>
  names.split(" ").map((name) => ({ name, ...rest }));

const test = (effect: Effect, expected: string, passes: ParserTest["passes"]): ParserTest => ({
  effect,
  expected,
  passes,
});

const everyEntry = (list: string, holds: (entry: string) => boolean): boolean =>
  list.split(",").every((entry) => entry.trim() === "" || holds(entry.trim()));

const alone = (field: Field): Parser => ({ purpose: field.name, fields: [field] });

const size = (effect: Effect): ParserTest =>
  test(effect, "a size such as 512k or 10m", (value) => /^\d+[km]?$/i.test(value));

const CERTIFICATE: AnnotationReference = { kind: "Secret", namespace: "required", fenced: true };
const HEADERS = { kind: "ConfigMap", namespace: "required", effect: "denied" } as const;
const STRICT = { refused: "dropped", unconverted: "skipped", blank: "skipped" } as const;

const BASIC_AUTH: Parser = {
  purpose: "the password check",
  needsFirst: true,
  fields: [
    {
      name: "auth-type",
      refused: "dropped",
      test: test("denied", "one of basic, digest", (value) => /basic|digest/.test(value)),
    },
    {
      name: "auth-secret-type",
      refused: "dropped",
      test: test("denied", "one of auth-file, auth-map", (value) =>
        /^auth-(file|map)$/.test(value),
      ),
    },
    {
      name: "auth-secret",
      refused: "denied",
      blank: "denied",
      reference: { kind: "Secret", namespace: "optional", fenced: true, effect: "denied" },
    },
    { name: "auth-realm", refused: "dropped" },
  ],
};

const EXTERNAL_AUTH: Parser = {
  purpose: "the login by auth-url",
  needsFirst: true,
  fields: [
    {
      name: "auth-url",
      refused: "dropped",
      test: test("denied", "a URL with a scheme and a valid host", isAuthUrl),
    },
    {
      name: "auth-method",
      refused: "denied",
      test: test(
        "denied",
        METHOD.expected,
        (value, version) => atLeast(version, "1.9.0") || METHOD.accepts(value),
      ),
    },
    {
      name: "auth-cache-duration",
      refused: "skipped",
      test: test("denied", 'a list such as "200 202 10m, 401 5m"', (value) =>
        everyEntry(value, isCacheDuration),
      ),
    },
    {
      name: "auth-response-headers",
      refused: "denied",
      test: test("denied", "a comma-separated list of header names", (value) =>
        everyEntry(value, (header) => /^[\w-]+$/.test(header)),
      ),
    },
    {
      name: "auth-proxy-set-headers",
      reference: { ...HEADERS, fenced: true, headersOf: "request" },
    },
    // These return an error of a type that the controller takes for "nothing to do".
    ...fields("auth-request-redirect auth-always-set-cookie", { refused: "skipped" }),
  ],
};

const CLIENT_CERTIFICATE: Parser = {
  purpose: "the client certificate check",
  needsFirst: true,
  fields: [
    {
      name: "auth-tls-secret",
      refused: "dropped",
      reference: { ...CERTIFICATE, effect: "forbidden" },
    },
    ...fields("auth-tls-error-page auth-tls-pass-certificate-to-upstream", { refused: "dropped" }),
    {
      name: "auth-tls-match-cn",
      refused: "dropped",
      test: test(
        "default",
        "CN= and a regular expression",
        (value, version) => atLeast(version, "1.9.0") || value.includes("CN="),
      ),
    },
  ],
};

const RANGE = { refused: "denied", unconverted: "denied", blank: "denied" } as const;
const hasNoTemporal: Field["when"] = (values) => !values.has("temporal-redirect");

/** Every annotation for which a bad value can do more than fall back to the default. */
export const PARSERS: readonly Parser[] = [
  BASIC_AUTH,
  EXTERNAL_AUTH,
  CLIENT_CERTIFICATE,
  ...fields("allowlist-source-range whitelist-source-range denylist-source-range", RANGE).map(
    alone,
  ),
  {
    purpose: "the rate limits",
    fields: [
      ...fields("limit-rpm limit-rps limit-connections", { refused: "dropped" }),
      ...fields("limit-allowlist limit-whitelist", { refused: "dropped", unconverted: "skipped" }),
    ],
  },
  {
    purpose: "the redirects",
    fields: [
      ...fields("from-to-www-redirect relative-redirects", STRICT),
      {
        name: "temporal-redirect",
        ...STRICT,
        test: test("skipped", "an http or https URL", (value) =>
          /^http[a-z\d+.-]*:(?!\/\/[^/?#@[]*:\d*[^\d/?#@][^/?#@]*([/?#]|$))/i.test(value),
        ),
      },
      { name: "temporal-redirect-code", ...STRICT, when: (values) => !hasNoTemporal(values) },
      ...fields("permanent-redirect permanent-redirect-code", { ...STRICT, when: hasNoTemporal }),
    ],
  },
  {
    purpose: "hashing",
    fields: fields("upstream-hash-by upstream-hash-by-subset upstream-hash-by-subset-size", STRICT),
  },
  {
    purpose: "FastCGI",
    fields: [
      { name: "fastcgi-index", refused: "dropped" },
      {
        name: "fastcgi-params-configmap",
        refused: "dropped",
        reference: { kind: "ConfigMap", namespace: "ignored", fenced: false, effect: "denied" },
      },
    ],
  },
  ...[
    ...fields(
      "connection-proxy-header default-backend http2-push-preload load-balance server-alias ssl-ciphers ssl-passthrough upstream-vhost x-forwarded-prefix",
      { refused: "dropped" },
    ),
    // The template leaves out these sizes when nginx would refuse them, but not the buffers below.
    { name: "client-body-buffer-size", refused: "dropped", test: size("default") } satisfies Field,
    ...fields("proxy-body-size proxy-max-temp-file-size", {
      test: test("omitted", "a size such as 512k or 10m", (value) => /^\d+[kmg]?$/i.test(value)),
    }),
    ...fields("proxy-buffer-size proxy-busy-buffers-size", { test: size("unloadable") }),
    {
      name: "proxy-ssl-secret",
      refused: "dropped",
      reference: { ...CERTIFICATE, effect: "denied" },
    } satisfies Field,
    {
      name: "custom-headers",
      reference: { ...HEADERS, fenced: false, headersOf: "response" },
    } satisfies Field,
    {
      name: "custom-http-errors",
      refused: "dropped",
      test: test("default", "a comma-separated list of codes, with no spaces", (value, version) =>
        hasChange(version, ["1.12.6", "1.13.2"])
          ? everyEntry(value, (code) => /^\d+$/.test(code))
          : /^\d+(,\d+)*$/.test(value),
      ),
    } satisfies Field,
    {
      name: "opentelemetry-operation-name",
      refused: "dropped",
      when: (values) => parseBool(values.get("enable-opentelemetry")) === true,
    } satisfies Field,
    {
      name: "app-root",
      test: test("default", "a path that starts with /", (value) => value.startsWith("/")),
    },
    {
      name: "backend-protocol",
      test: test(
        "default",
        "one of HTTP, HTTPS, AUTO_HTTP, GRPC, GRPCS, FCGI",
        (value, version) =>
          atLeast(version, "1.9.0") || /^((AUTO_)?HTTP|HTTPS|AJP|GRPCS?|FCGI)$/i.test(value),
      ),
    },
    {
      name: "cors-allow-headers",
      test: test("default", "a comma-separated list of header names", (value) =>
        /^[\w,\s-]*$/.test(value),
      ),
    },
    {
      name: "cors-allow-methods",
      test: test("default", "a comma-separated list of methods", (value) =>
        /^[a-z,\s]*$/i.test(value),
      ),
    },
  ].map(alone),
];

/** The parser that reads each of those annotations. */
export const PARSER_OF: ReadonlyMap<string, Parser> = new Map(
  PARSERS.flatMap((parser) => parser.fields.map(({ name }): [string, Parser] => [name, parser])),
);

export function parserTestOf(name: string): ParserTest | undefined {
  return PARSER_OF.get(name)?.fields.find((field) => field.name === name)?.test;
}
