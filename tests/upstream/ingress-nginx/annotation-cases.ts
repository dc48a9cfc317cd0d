/** Every annotation, with values that it takes and values that it should not. */
import { ANNOTATIONS } from "@/lib/routing/models/nginx/annotation-table";
import { oneRuleIngress } from "@/tests/differential/objects";
import type { Probe } from "@/tests/differential/wire";
import type { Json } from "@/tests/support/cluster";
import {
  BACKENDS,
  FRIEND,
  LOGIN_URL,
  PREFIX,
  serviceWithSlice,
  STRANGER,
  type Setup,
} from "./backdrop";

const config = { "global-allowed-response-headers": "X-Listed" };

export const SETUPS: Record<string, Setup> = {
  validated: { flags: {}, config },
  // As releases before 1.12 ran by default, and with snippets.
  unvalidated: {
    flags: { "--enable-annotation-validation": "false" },
    config: {
      ...config,
      "allow-snippet-annotations": "true",
      "annotations-risk-level": "Critical",
    },
  },
};

/** The annotations without which those that match are never read. */
const COMPANIONS: [RegExp, Record<string, string>][] = [
  [/^auth-tls-/, { "auth-tls-secret": "one0/ca" }],
  [/^auth-(type|secret|realm)/, { "auth-type": "basic", "auth-secret": "users" }],
  [/^auth-keepalive-/, { "auth-url": LOGIN_URL, "auth-keepalive": "2" }],
  [/^auth-cache-/, { "auth-url": LOGIN_URL, "auth-cache-key": "$http_x_login" }],
  [/^auth-signin-/, { "auth-url": LOGIN_URL, "auth-signin": "https://login.test/start" }],
  [/^auth-/, { "auth-url": LOGIN_URL }],
  [/^satisfy$/, { "auth-url": LOGIN_URL, "allowlist-source-range": FRIEND }],
  [/^limit-(allowlist|whitelist|burst)/, { "limit-rps": "100" }],
  [/^cors-/, { "enable-cors": "true" }],
  [/^(affinity-|session-cookie-)/, { affinity: "cookie" }],
  [/^upstream-hash-by-/, { "upstream-hash-by": "$uri" }],
  [/^proxy-ssl-/, { "proxy-ssl-secret": "one0/ca" }],
  [/^mirror-/, { "mirror-target": LOGIN_URL }],
  [/^proxy-redirect-/, { "proxy-redirect-from": "/old", "proxy-redirect-to": "/new" }],
  [/^permanent-redirect-/, { "permanent-redirect": "https://elsewhere.test/" }],
  [/^temporal-redirect-/, { "temporal-redirect": "https://elsewhere.test/" }],
  [/^x-forwarded-prefix$/, { "rewrite-target": "/new" }],
];

const FOR_ALL = ["", "yes", "two words", "50%"];
const NUMBERS = ["0", "-1", "60s", "1.5"];
const RANGES = [`${FRIEND}/33`, `${FRIEND},`, `${FRIEND} ${FRIEND}`];
const SIZES = ["8k", "2M", "1g", "0", "512b", "10MB", "8 k"];

/** The first pattern that matches gives an annotation its values. Each URL that is dialled is ours. */
const VALUES: [RegExp, ...string[]][] = [
  [
    /^auth-url$/,
    LOGIN_URL,
    `${LOGIN_URL}?rd=$uri`,
    `${LOGIN_URL}?a=%20`,
    `${LOGIN_URL}?a=$gone`,
    "/login",
  ],
  [/^auth-signin$/, "https://login.test/?rd=$escaped_request_uri", "https://login.test/a%20b"],
  [/^auth-type$/, "basic", "Basic", " basic"],
  [/^auth-secret$/, "users", "one0/users", "two0/users", "a/b/c"],
  [/^auth-secret-type$/, "auth-file", "auth-map", "auth-files"],
  [/^auth-realm$/, "Staff only", "Staff (internal)"],
  [/^auth-method$/, "GET", "get", "GET,POST"],
  [/^auth-cache-key$/, "$http_x_login", "$http_x_login:$host"],
  [/^auth-cache-duration$/, "200 5m", "200 202 10m, 401 5m", "200", "5m\n"],
  [/^auth-request-redirect$/, "https://app.test/", "https://$host"],
  [
    /^(auth-proxy-set|custom)-headers$/,
    "one0/listed",
    "one0/unlisted",
    "one0/file",
    "listed",
    "two0/listed",
  ],
  [/-headers$/, "X-A", "X-A, X-B", "X-A,\nX-B", "*"],
  [/^(auth-tls|proxy-ssl)-secret$/, "one0/ca", "ca", "two0/ca", "one0/gone"],
  [/^auth-tls-verify-client$/, "on", "off", "optional", "optional_no_ca", "Off", "false"],
  [/^auth-tls-match-cn$/, "CN=friend", "CN=(friend|ally)", "friend", "CN=("],
  [/^auth-tls-error-page$/, "https://errors.test/certificate", "https://errors.test/?a=b"],
  [
    /^(allowlist|whitelist)-source-range$/,
    FRIEND,
    `${FRIEND}/32, ::1`,
    "0.0.0.0/0",
    `${FRIEND}\n`,
    ...RANGES,
  ],
  [/^denylist-source-range$/, STRANGER, `${STRANGER}/32, ::1`, ...RANGES],
  [/^limit-(allow|white)list$/, "192.0.2.0/24", ...RANGES],
  [/^limit-/, "600", ...NUMBERS],
  [/^satisfy$/, "any", "all", "Any"],
  [/-redirect-code$/, "307", "308", "200"],
  [
    /^(permanent|temporal)-redirect$/,
    "https://elsewhere.test/a",
    "https://elsewhere.test$request_uri",
    "/moved",
  ],
  [/^(app-root|rewrite-target|x-forwarded-prefix)$/, "/new", "/new?a=b", "/$gone"],
  [/^backend-protocol$/, "HTTP", "http", "H2C"],
  [/^default-backend$/, "grey", "one0/grey"],
  [/^custom-http-errors$/, "404,503", "404, 503", "200", "499"],
  [
    /^(server-alias|upstream-vhost|mirror-host|proxy-ssl-name)$/,
    "name.test",
    "a.test,b.test",
    "*name.test",
    "$gone",
  ],
  [/^mirror-target$/, LOGIN_URL, `${LOGIN_URL}$request_uri`],
  [
    /^(mirror-request-body|proxy-(request-)?buffering|proxy-ssl-(verify|server-name))$/,
    "on",
    "off",
    "true",
  ],
  [/^proxy-buffers-number$/, "8", "1", "2", ...NUMBERS],
  [/^proxy-.*-size$|^client-body/, ...SIZES],
  [/^proxy-http-version$/, "1.0", "1.1", "2.0"],
  [/^proxy-next-upstream$/, "error timeout", "error,timeout", "off", "errortimeout"],
  [/^proxy-cookie-(path|domain)$/, "off", "/old /new", "/old"],
  [/^proxy-redirect-/, "off", "default", "/other"],
  [/^proxy-ssl-protocols$/, "TLSv1.2 TLSv1.3", "TLSv1.1"],
  [/ciphers$(?<!server-ciphers)/, "HIGH:!aNULL", "HIGH,MEDIUM", "TLS_AES_128_GCM_SHA256"],
  [/^connection-proxy-header$/, "close", "Keep-Alive"],
  [/^cors-allow-origin$/, "https://a.test, https://*.b.test", "https://a.test/", "*"],
  [/^cors-allow-methods$/, "GET, POST", "*"],
  [/^affinity$/, "cookie", "Cookie"],
  [/^affinity-/, "persistent", "legacy"],
  [/^session-cookie-samesite$/, "Lax", "none"],
  [/^load-balance$/, "ewma", "least_conn"],
  [/^upstream-hash-by$/, "$request_uri", "$host:$uri"],
  [/^fastcgi-params-configmap$/, "listed", "one0/listed", "two0/listed"],
  [/^canary-by-header-pattern$/, "^b.*", "a{1,2}"],
  [/^(configuration|server|auth)-snippet$/, 'more_set_headers "X-A: b";'],
  [/-snippet$/, "# nothing"],
  // These need modules that the folder does not hold, so they are never turned on.
  [/^enable-(modsecurity|opentelemetry)$/, "false"],
  [/-(timeout|tries|depth|age|expires|weight|total|requests|size|keepalive)$/, "30", ...NUMBERS],
  [/-(name|param|path|domain|index|id|cookie|header|value)$(?<!set-cookie)/, "name", "/a.b"],
  [/./, "true", "False", "1", " true"],
];

export interface AnnotationCase {
  id: number;
  name: string;
  /** Undefined for the case that shows what its companions do without it. */
  value?: string;
  host: string;
  ingress: Json;
  backend: Json[];
  probe: Probe;
}

export function annotationCase(
  name: string,
  value: string | undefined,
  id: number,
): AnnotationCase {
  const annotations = { ...COMPANIONS.find(([pattern]) => pattern.test(name))?.[1], [name]: value };
  const written = Object.entries(annotations).flatMap(([key, text]) =>
    text === undefined ? [] : [[PREFIX + key, text]],
  );
  // An upstream takes the settings of one Ingress, so each has its own Service.
  const own = `case-${id}`;
  const host = `${own}.test`;
  const ingress = oneRuleIngress("nginx", host, "/app/", Object.fromEntries(written));
  Object.assign(ingress.metadata, { namespace: "one0", name: own });
  ingress.spec.rules[0].http.paths[0].backend.service.name = own;
  const backend = serviceWithSlice("one0", own, BACKENDS[0]!.port);
  return { id, name, value, host, ingress, backend, probe: { url: `https://${host}/app/x` } };
}

export function annotationCases(): AnnotationCase[] {
  return [...ANNOTATIONS.keys()]
    .sort()
    .flatMap((name) => {
      const [, ...values] = VALUES.find(([pattern]) => pattern.test(name))!;
      // A fixed key would make the answer depend on who asked first.
      const others = name === "auth-cache-key" ? [""] : FOR_ALL;
      return [undefined, ...values, ...others].map((value) => ({ name, value }));
    })
    .map(({ name, value }, id) => annotationCase(name, value, id));
}

/** We do not parse snippets, so one that reaches nginx must be one that it can read. */
export function isComparable({ name, value }: AnnotationCase, { config }: Setup): boolean {
  const isSnippetInForce = name.endsWith("-snippet") && "allow-snippet-annotations" in config;
  return !isSnippetInForce || !value || !FOR_ALL.includes(value);
}

/** Where the real answer is not ours, by setup. The tests require exactly these. */
export const UNPREDICTED: Record<string, string[]> = {
  validated: [],
  unvalidated: [
    // With snippets allowed, any Ingress may define a variable, so we do not say that none does.
    'app-root: "/$gone": unloadable, and we say proxy /app/x',
    `auth-url: "${LOGIN_URL}?a=$gone": unloadable, and we say proxy /app/x needs login`,
    'mirror-host: "$gone": unloadable, and we say proxy /app/x',
    'proxy-ssl-name: "$gone": unloadable, and we say proxy /app/x',
    'upstream-vhost: "$gone": unloadable, and we say proxy /app/x',
    'x-forwarded-prefix: "/$gone": unloadable, and we say proxy /new',
    // We do not compile this pattern.
    'auth-tls-match-cn: "CN=(": unloadable, and we say proxy /app/x needs certificate',
    // The guard is in force, and our login server or our certificate does not satisfy it.
    ...["get", "GET,POST", "yes", "50%"].map(
      (value) => `auth-method: "${value}": error 500, and we say proxy /app/x needs login`,
    ),
    ...["yes", "two words", "50%"].map(
      (value) =>
        `auth-tls-match-cn: "${value}": error 403, and we say proxy /app/x needs certificate`,
    ),
  ].sort(),
};
