/** Adds classes, canaries, guards, certificates and settings to the Ingresses that plain nginx is tested with. */
import { nginxScenario } from "@/tests/differential/nginx-scenario";
import { backendIn, SERVICES, urlsFor } from "@/tests/differential/objects";
import { Random } from "@/tests/differential/random";
import type { Probe } from "@/tests/differential/wire";
import type { Json } from "@/tests/support/cluster";
import {
  CANARY_SERVICES,
  FRIEND,
  LOGIN_URL,
  PREFIX,
  STRANGER,
  TENANTS,
  type Setup,
} from "./backdrop";

export interface Scenario extends Setup {
  ingresses: Json[];
  probes: Probe[];
}

function setupOf(random: Random): Setup {
  return {
    flags: random.options("--", {
      "enable-annotation-validation": [30, "false"],
      "watch-ingress-without-class": [40, "true"],
      "ingress-class": [25, "internal"],
      "ingress-class-by-name": [30, "true"],
      "watch-namespace-selector": [15, "watched=true", "watched notin (false)"],
      "default-backend-service": [25, "one0/grey", "one0/empty"],
      "default-ssl-certificate": [20, "one0/site"],
      "disable-catch-all": [10, "true"],
    }),
    config: random.options("", {
      "ssl-redirect": [20, "false", "true", "0"],
      "force-ssl-redirect": [12, "true", "yes"],
      "preserve-trailing-slash": [20, "true"],
      "use-port-in-redirects": [20, "true"],
      "http-redirect-code": [30, "301", "302", "307", "303", "moved"],
      "no-tls-redirect-locations": [20, "/api", "/docs, /app/", ""],
      "use-forwarded-headers": [40, "true", "True"],
      "relative-redirects": [20, "true"],
      "service-upstream": [10, "true"],
      "custom-http-errors": [10, "503", "404,503", "500"],
      "annotations-risk-level": [12, "Medium", "Critical", "low", "Strict"],
      "annotation-value-word-blocklist": [12, "elsewhere", "alias,later", "new, docs"],
      "allow-cross-namespace-resources": [25, "true"],
      "global-auth-url": [15, LOGIN_URL, LOGIN_URL, "login"],
      "no-auth-locations": [25, "/api", "/docs, /app/"],
      "whitelist-source-range": [12, FRIEND, "0.0.0.0/0"],
      "denylist-source-range": [8, STRANGER],
      "block-cidrs": [12, STRANGER],
    }),
  };
}

function moreAnnotations(random: Random, namespace: string): Record<string, string> {
  const password = random.options(PREFIX, {
    "auth-type": [100, "basic"],
    "auth-secret": [95, "users", "users", `${namespace}/users`, "one0/users", "gone"],
  });
  return {
    ...(random.chance(7) && password),
    ...random.options(PREFIX, {
      "auth-url": [7, LOGIN_URL],
      "auth-always-set-cookie": [10, "true", "yes"],
      "enable-global-auth": [15, "false", "no"],
      "auth-tls-secret": [4, `${namespace}/ca`, `${namespace}/ca`, "one0/ca", "ca"],
      "auth-tls-verify-client": [20, "on", "optional", "off"],
      "auth-tls-match-cn": [15, "CN=friend"],
      "allowlist-source-range": [4, FRIEND, `${FRIEND}/32, 192.0.2.0/24`, "0.0.0.0/0", "office"],
      "whitelist-source-range": [4, FRIEND],
      "denylist-source-range": [3, STRANGER],
      satisfy: [20, "any", "any", "all"],
      "default-backend": [10, "grey", "empty", "missing"],
      "custom-http-errors": [4, "503", "404", "502,504"],
      "service-upstream": [5, "true", "false"],
      "use-port-in-redirects": [8, "true", "false"],
      "relative-redirects": [8, "true", "false"],
      "enable-cors": [12, "true"],
      "cors-allow-origin": [
        40,
        "https://a.example",
        "https://*.example, http://b.example",
        "a.example",
      ],
      "server-alias": [4, "~^other\\.test$", "alias.*", ".alias.test", "ALIAS.test", "www.a.test"],
    }),
  };
}

function withClass(random: Random, { metadata, spec, ...rest }: Json): Json {
  const isUsual = random.chance(78);
  const ingressClassName = isUsual
    ? "nginx"
    : random.pick(["internal", "spare", "gone", undefined, undefined, undefined]);
  const annotation = random.options("kubernetes.io/", {
    "ingress.class": [isUsual ? 4 : 50, "nginx", "internal", "spare"],
  });
  return {
    ...rest,
    metadata: { ...metadata, annotations: { ...metadata.annotations, ...annotation } },
    spec: { ...spec, ingressClassName },
  };
}

function withMore(random: Random, { metadata, spec, ...rest }: Json): Json {
  const annotations = { ...metadata.annotations, ...moreAnnotations(random, metadata.namespace) };
  const tls = {
    hosts: random.pick([["a.test"], ["a.test", "b.test"], ["*.w.test"], undefined]),
    secretName: random.pick(["site", "site", "gone", undefined]),
  };
  return {
    ...rest,
    metadata: { ...metadata, annotations },
    spec: { ...spec, tls: random.chance(15) ? [tls] : spec.tls },
  };
}

/** Usually a true copy of the primary's rules, and sometimes one that misses. */
function canaryOf(random: Random, { metadata, spec, ...rest }: Json, index: number): Json {
  const name = random.pick(random.chance(88) ? CANARY_SERVICES : [...SERVICES, "empty"]);
  const backend = { service: { name, port: { name: "web" } } };
  const pathLike = (path: Json) => ({
    ...path,
    ...(random.chance(5) && { pathType: "ImplementationSpecific" }),
    ...(random.chance(4) && { path: "/canary" }),
    backend: random.chance(95) ? backend : backendIn(random),
  });
  const rules = spec.rules
    ?.filter(({ http }: Json) => http)
    .map(({ host, http }: Json) => ({
      host: random.chance(96) ? host : "none.test",
      http: { paths: http.paths.map(pathLike) },
    }));
  const annotations = random.options(PREFIX, {
    canary: [100, ...Array<string>(12).fill("true"), "1", "yes"],
    "canary-by-header": [65, "X-Canary", "X-Canary", "x_canary", "X Canary!"],
    "canary-by-header-value": [25, "beta", "always"],
    "canary-by-header-pattern": [30, "^b", "eta$", "(?i)^BETA", "(", "a b"],
    "canary-by-cookie": [45, "canary", "Canary"],
    "canary-weight": [60, "0", "100", "100", "30", "200", "-1", "50%"],
    "canary-weight-total": [20, "200", "50", "0"],
    "rewrite-target": [8, "/canary"],
    "allowlist-source-range": [8, FRIEND],
  });
  const defaultBackend = !rules?.length || (spec.defaultBackend && random.chance(50));
  return {
    ...rest,
    metadata: {
      ...metadata,
      name: `canary-${index}`,
      creationTimestamp: `2025-01-0${1 + random.below(3)}T00:00:00Z`,
      annotations,
    },
    spec: {
      ingressClassName: "nginx",
      rules: rules?.length ? rules : undefined,
      defaultBackend: defaultBackend ? backend : undefined,
    },
  };
}

function probeOf(random: Random, url: string): Probe {
  const headers = random.options("", {
    "x-canary": [35, "always", "always", "never", "beta", "Beta", "Always", ""],
    cookie: [25, "canary=always", "canary=never", "a=b; CANARY=always", "canary=Always"],
    "x-forwarded-proto": [10, "https", "http", "https,http", "HTTP"],
    "x-forwarded-host": [6, "outer.example", "outer.example:8443", "outer.example, inner.example"],
    origin: [40, "https://a.example", "https://B.example", "https://a.example.net"],
    "x-forwarded-port": [5, "8443"],
  });
  return { url, headers, method: random.chance(8) ? random.pick(["POST", "OPTIONS"]) : undefined };
}

function tenantOf(random: Random, tenant: number, requests: number) {
  const plain = nginxScenario(random).ingresses.map((ingress) => {
    ingress.metadata.namespace += tenant;
    // All tenants share the catch-all, which would otherwise always be in regex mode.
    if (tenant > 1) for (const rule of ingress.spec.rules ?? []) rule.host ??= "d.test";
    return ingress;
  });
  const canaries = random.times(0, 2, (index) => canaryOf(random, random.pick(plain), index));
  const ingresses = [...plain.map((each) => withMore(random, each)), ...canaries].map((each) =>
    withClass(random, each),
  );
  const probes = urlsFor(random, ingresses, requests).map((url) => probeOf(random, url));
  const text = JSON.stringify({ ingresses, probes }).replace(/\.test\b/gi, `$&${tenant}`);
  return JSON.parse(text) as Pick<Scenario, "ingresses" | "probes">;
}

export function controllerScenario(seed: number, requests: number): Scenario {
  const random = new Random(seed);
  const setup = setupOf(random);
  const tenants = TENANTS.map((tenant) =>
    tenantOf(new Random(random.below(2 ** 31)), tenant, Math.ceil(requests / TENANTS.length)),
  );
  return {
    ...setup,
    ingresses: tenants.flatMap(({ ingresses }) => ingresses),
    probes: tenants.flatMap(({ probes }) => probes),
  };
}
