import ipaddr from "ipaddr.js";
import { parseBool } from "../flags";
import type { Risk } from "./settings";

interface ValueType {
  accepts(value: string): boolean;
  expected: string;
  /** Every accepted value, when they are few. */
  choices?: string[];
  /** Go cannot convert a bad value even with validation off. */
  converted?: true;
}

export interface AnnotationInfo extends ValueType {
  risk: Risk;
  /** With validation on, a bad value makes the controller drop the whole Ingress. */
  fatal: boolean;
}

const matching = (pattern: RegExp, expected: string): ValueType => ({
  accepts: (value) => pattern.test(value),
  expected,
});
const spaceless = (pattern: RegExp, expected: string): ValueType => ({
  accepts: (value) => pattern.test(value.replaceAll(" ", "")),
  expected,
});
const oneOf = (options: string, flags = ""): ValueType => ({
  ...matching(
    new RegExp(`^\\s*(${options.replaceAll(".", "\\.").replaceAll(" ", "|")})\\s*$`, flags),
    `one of ${options.replaceAll(" ", ", ")}`,
  ),
  choices: options.split(" "),
});

function isRange(text: string): boolean {
  const [address = "", bits, ...more] = text.trim().split("/");
  const width = ipaddr.IPv4.isValidFourPartDecimal(address)
    ? 32
    : ipaddr.IPv6.isValid(address)
      ? 128
      : 0;
  return (
    width > 0 &&
    more.length === 0 &&
    (bits === undefined || (/^\d+$/.test(bits) && Number(bits) <= width))
  );
}

const REGEX_TEXT = /^[\w./:~^$[\](){}*+?|&=\\-]*$/;

/** Each name may end in `!` (fatal) and in M, H or C (its risk; Low otherwise). */
const TYPES: [ValueType, string][] = [
  [
    {
      accepts: (value) => parseBool(value) !== undefined,
      expected: '"true" or "false"',
      converted: true,
    },
    `auth-always-set-cookie auth-keepalive-share-vars auth-tls-pass-certificate-to-upstream canary
     cors-allow-credentials disable-proxy-intercept-errors enable-access-log enable-cors
     enable-global-auth enable-modsecurity enable-opentelemetry enable-owasp-core-rules
     enable-rewrite-log force-ssl-redirect:M from-to-www-redirect! http2-push-preload!
     opentelemetry-trust-incoming-span preserve-trailing-slash:M relative-redirects! service-upstream
     session-cookie-change-on-failure session-cookie-conditional-samesite-none session-cookie-secure
     ssl-passthrough! ssl-prefer-server-ciphers ssl-redirect upstream-hash-by-subset
     use-port-in-redirects use-regex`,
  ],
  [
    { ...matching(/^[+-]?\d+$/, "a whole number with no unit"), converted: true },
    `auth-keepalive auth-keepalive-requests auth-keepalive-timeout auth-tls-verify-depth canary-weight
     canary-weight-total cors-max-age limit-burst-multiplier limit-connections! limit-rate
     limit-rate-after limit-rpm! limit-rps! permanent-redirect-code! proxy-buffers-number
     proxy-connect-timeout proxy-next-upstream-timeout proxy-next-upstream-tries proxy-read-timeout
     proxy-send-timeout proxy-ssl-verify-depth session-cookie-expires:M session-cookie-max-age:M
     temporal-redirect-code! upstream-hash-by-subset-size`,
  ],
  [
    spaceless(/^\d+[bkmg]?$/i, "a size such as 512k or 10m"),
    "client-body-buffer-size! proxy-body-size:M proxy-buffer-size proxy-busy-buffers-size proxy-max-temp-file-size",
  ],
  [
    oneOf("on off"),
    "mirror-request-body proxy-buffering proxy-request-buffering proxy-ssl-server-name proxy-ssl-verify",
  ],
  [oneOf("cookie"), "affinity"],
  [oneOf("sticky legacy"), "affinity-canary-behavior"],
  [oneOf("balanced persistent"), "affinity-mode:M"],
  [oneOf("GET HEAD POST PUT PATCH DELETE CONNECT OPTIONS TRACE"), "auth-method"],
  [oneOf("auth-file auth-map"), "auth-secret-type!"],
  [oneOf("on off optional optional_no_ca"), "auth-tls-verify-client:M"],
  [oneOf("basic digest"), "auth-type!"],
  [oneOf("HTTP HTTPS AUTO_HTTP GRPC GRPCS FCGI", "i"), "backend-protocol"],
  [oneOf("close keep-alive"), "connection-proxy-header!"],
  [oneOf("round_robin ewma chash chashsubset sticky_balanced sticky_persistent"), "load-balance!"],
  [oneOf("1.0 1.1"), "proxy-http-version"],
  [oneOf("any all"), "satisfy"],
  [oneOf("None Lax Strict", "i"), "session-cookie-samesite"],
  [
    {
      accepts: (value) => value.split(",").every(isRange),
      expected: "a comma-separated list of addresses or CIDR ranges",
      converted: true,
    },
    "allowlist-source-range:M whitelist-source-range:M denylist-source-range:M limit-allowlist! limit-whitelist!",
  ],
  [
    matching(/^[\w./:~$-]*$/, "a path of letters, digits and - . _ ~ / : $"),
    "app-root:M rewrite-target:M",
  ],
  [
    spaceless(/^[\w./:~$-]*$/, "a path of letters, digits and - . _ ~ / : $"),
    "x-forwarded-prefix!:M",
  ],
  [
    matching(
      /^[\w./:~,?&=-]*$/,
      "a URL of letters, digits and - . _ ~ / : , ? & = (no $ variables)",
    ),
    "permanent-redirect!:M temporal-redirect!:M",
  ],
  [
    spaceless(/^[\w./:~,?&=-]*$/, "text of letters, digits and - . _ ~ / : , ? & ="),
    "auth-request-redirect:M auth-signin-redirect-param:M proxy-cookie-path:M proxy-redirect-from:M proxy-redirect-to:M session-cookie-path:M",
  ],
  [
    spaceless(/^[\w./:~,?&=$-]*$/, "a URL of letters, digits and - . _ ~ / : , ? & = $"),
    "auth-signin:H auth-url!:H",
  ],
  [
    {
      accepts: (value) => value.split(",").every((name) => REGEX_TEXT.test(name.trim())),
      expected: "a comma-separated list of host names",
    },
    "server-alias!:H",
  ],
  [
    { accepts: (value) => REGEX_TEXT.test(value.trim()), expected: "a host name" },
    "mirror-host:H proxy-ssl-name:H upstream-vhost!",
  ],
  [
    matching(REGEX_TEXT, "a regular expression with no spaces or commas"),
    "canary-by-header-pattern:M",
  ],
  [
    spaceless(/^[\w./:~-]*$/, "a name of letters, digits and - . _ ~ / :"),
    `auth-secret:M auth-tls-secret!:M proxy-ssl-secret!:M auth-proxy-set-headers:M custom-headers:M
     fastcgi-params-configmap:M canary-by-cookie:M canary-by-header:M canary-by-header-value:M`,
  ],
  [
    matching(/^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/, "the name of a Service in the same namespace"),
    "default-backend!",
  ],
  [
    spaceless(/^(?:[45]\d{2},?)*$/, "a comma-separated list of 4xx and 5xx codes"),
    "custom-http-errors!",
  ],
  [
    // Their alphabets are not modelled, so no value of theirs is called invalid.
    { accepts: () => true, expected: "text" },
    `auth-cache-duration:M auth-cache-key:M auth-realm:M auth-response-headers:M auth-tls-error-page:H
     auth-tls-match-cn:H cors-allow-headers:M cors-allow-methods:M cors-allow-origin:M
     cors-expose-headers:M fastcgi-index:M mirror-target:H modsecurity-transaction-id:H
     opentelemetry-operation-name:M proxy-cookie-domain:M proxy-next-upstream:M proxy-ssl-ciphers:M
     proxy-ssl-protocols session-cookie-domain:M session-cookie-name:M ssl-ciphers upstream-hash-by:H
     auth-snippet:C configuration-snippet:C modsecurity-snippet:C server-snippet:C stream-snippet:C`,
  ],
];

const RISKS: Record<string, Risk> = { M: "Medium", H: "High", C: "Critical" };

/** Every annotation of the last release, by its name without the prefix. */
export const ANNOTATIONS: ReadonlyMap<string, AnnotationInfo> = new Map(
  TYPES.flatMap(([type, names]) =>
    names.split(/\s+/).map((entry): [string, AnnotationInfo] => {
      const [name = "", risk = ""] = entry.split(":");
      return [
        name.replace("!", ""),
        { ...type, risk: RISKS[risk] ?? "Low", fatal: name.endsWith("!") },
      ];
    }),
  ),
);

export interface Removal {
  since: string;
  replacement?: string;
}

const removed = (since: string, names: string, replacement?: string): [string, Removal][] =>
  names.split(" ").map((name) => [name, { since, replacement }]);

export const REMOVED_ANNOTATIONS: ReadonlyMap<string, Removal> = new Map([
  ...removed("0.21.0", "secure-backends grpc-backend", "backend-protocol"),
  ...removed("0.22.0", "add-base-url base-url-scheme"),
  ...removed("0.24.0", "session-cookie-hash"),
  ...removed("0.28.1", "mirror-uri", "mirror-target"),
  ...removed("1.0.0", "secure-verify-ca-secret", "proxy-ssl-secret"),
  ...removed(
    "1.7.1",
    "enable-influxdb influxdb-host influxdb-measurement influxdb-port influxdb-server-name",
  ),
  ...removed("1.10.0", "enable-opentracing", "enable-opentelemetry"),
  ...removed("1.10.0", "opentracing-trust-incoming-span", "opentelemetry-trust-incoming-span"),
  ...removed(
    "1.12.0",
    "global-rate-limit global-rate-limit-window global-rate-limit-key global-rate-limit-ignored-cidrs",
  ),
]);
