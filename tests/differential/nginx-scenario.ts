import type { Json } from "../support/cluster";
import {
  backendIn,
  controllerWorkload,
  ingressClass,
  NAMESPACES,
  object,
  SERVICES,
} from "./objects";
import type { Random } from "./random";
import { ALIASES, HOSTS, PLAIN_PATHS } from "./urls";

const PATTERNS = [
  "/app(/|$)(.*)",
  "/api(/|$)(.*)",
  "/app/(.*)",
  "/app(.*)",
  "/(.*)",
  "/app/?(.*)",
  "/api/v[0-9]+/(.*)",
  "/(app|api)/(.+)",
  "/docs/(.*)\\.png$",
  "/.*\\.(css|png)",
  "/*",
  "/app/*",
  "/app$",
  "/app|/docs",
  "/(\\w+)/(\\d+)",
  "/([^/]+)/([^/]*)",
  "/a b",
  "/app/(.)(.)",
  "/app/(.*?)(/.*)?$",
  "/café(.*)",
  // What PCRE reads differently from JavaScript, or what only PCRE has.
  "/(?!api)(.*)",
  "/app(?=/v1)(.*)",
  "/(.*)(?<!\\.png)$",
  "/app/(.*)(?<=x|ab)$",
  "/(a++)(.*)",
  "/(a*+)a",
  "/(?>a+)(b|pp)(.*)",
  "/(?-i)App(.*)",
  "/app/(?-i:x)(.*)",
  "/app/([[:digit:]]+)",
  "/([[:^alpha:]]+)(.*)",
  "/(?P<first>[a-z]+)/(.*)",
  "/(?<first>app)/(?'second'.*)",
  "/app\\z",
  "/app/x\\Z",
  "/\\Qa.b\\E(.*)",
  "/app/(?s)(.*)",
  "/app/a\\hb",
  "/(a)\\1(.*)",
  "/(a)\\g{-1}(.*)",
  "/app/(\\d{1,2}+)(.*)",
  "/app/x{,2}(.*)",
  "/app/{id}",
  "/app/([]x[]+)",
  "/app\\b(.*)",
  "/(?x) app (.*)",
  "/app(?#note)/(.*)",
  "/app/\\x78(.*)",
  "/app/([^\\x00-\\x7f]+)",
  "/app/(\\W+)(.*)",
  "/(?:(app)|(api))+(.*)",
  "/app(?:/(x)|/(y))*",
  "/app/(\\S*)\\s(.*)",
  "/app/(\\N+)",
];

const TARGETS = [
  "/",
  "/$1",
  "/$2",
  "/$2",
  "/$1/$2",
  "/new",
  "/new/$1",
  "/app",
  "$1",
  "/$10",
  "/$3-$1",
  "/a//$1",
  "/x/../$1",
  "/$1?from=old",
  "/new?",
  "/q?rest=$2",
  "/with%20escape",
  "https://elsewhere.test/$1",
  "http://elsewhere.test",
];

function annotationsOf(random: Random, isRegex: boolean): Record<string, string> {
  return random.options("nginx.ingress.kubernetes.io/", {
    "rewrite-target": [isRegex ? 70 : 8, ...TARGETS],
    "use-regex": [isRegex ? 70 : 4, "true", "true", "true", "1", "false", "yes"],
    "app-root": [5, "/app", "/docs/", "app"],
    "ssl-redirect": [15, "false", "true"],
    "force-ssl-redirect": [5, "true"],
    "preserve-trailing-slash": [15, "true"],
    "permanent-redirect": [
      4,
      "https://elsewhere.test/moved",
      "https://elsewhere.test/?a=b",
      "/moved",
    ],
    "permanent-redirect-code": [20, "308", "302", "200"],
    "temporal-redirect": [3, "https://elsewhere.test/later"],
    "temporal-redirect-code": [20, "307", "308"],
    "from-to-www-redirect": [10, "true"],
    "server-alias": [10, ...ALIASES],
  });
}

function ingressOf(random: Random, index: number, regexChance: number): Json {
  const isRegex = random.chance(regexChance);
  const path = () =>
    isRegex && random.chance(85)
      ? {
          path: random.pick(random.chance(25) ? PATTERNS.slice(0, 6) : PATTERNS),
          pathType: "ImplementationSpecific",
        }
      : {
          path: random.pick(PLAIN_PATHS),
          pathType: random.pick(["Prefix", "Prefix", "Exact", "ImplementationSpecific"]),
        };
  const rule = () => ({
    host: random.pick(HOSTS),
    http: random.chance(96)
      ? { paths: random.times(1, 3, () => ({ ...path(), backend: backendIn(random) })) }
      : undefined,
  });
  const rules = random.chance(95) ? random.times(1, 2, rule) : undefined;
  const metadata = {
    namespace: random.pick(NAMESPACES),
    name: `ingress-${index}`,
    creationTimestamp: `2025-01-0${1 + random.below(3)}T00:00:00Z`,
    annotations: annotationsOf(random, isRegex),
  };
  const spec = {
    ingressClassName: "nginx",
    tls: random.chance(12) ? [{ hosts: ["a.test"] }] : undefined,
    defaultBackend: !rules || random.chance(10) ? backendIn(random) : undefined,
    rules,
  };
  return object("networking.k8s.io/v1", "Ingress", metadata, { spec });
}

function backendsOf(namespace: string): Json[] {
  return [...SERVICES, "empty"].flatMap((name) => [
    object("v1", "Service", { namespace, name }, { spec: { ports: [{ name: "web", port: 80 }] } }),
    object(
      "discovery.k8s.io/v1",
      "EndpointSlice",
      { namespace, name, labels: { "kubernetes.io/service-name": name } },
      {
        ports: [{ name: "web", port: 80 }],
        endpoints: name === "empty" ? [] : [{ addresses: ["192.0.2.1"] }],
      },
    ),
  ]);
}

export interface NginxScenario {
  validates: boolean;
  ingresses: Json[];
}

export function nginxScenario(random: Random): NginxScenario {
  const regexChance = random.pick([0, 30, 70]);
  return {
    validates: random.chance(70),
    ingresses: random.times(2, 6, (index) => ingressOf(random, index, regexChance)),
  };
}

/** The cluster that the model is given. nginx itself only ever dials the echo backend. */
export function nginxCluster({ validates, ingresses }: NginxScenario): Json[] {
  const args = ["/nginx-ingress-controller", `--enable-annotation-validation=${validates}`];
  return [
    controllerWorkload({ image: "registry.k8s.io/ingress-nginx/controller:v1.15.1", args }),
    ingressClass("nginx", "k8s.io/ingress-nginx"),
    ...NAMESPACES.flatMap(backendsOf),
    ...ingresses,
  ];
}
