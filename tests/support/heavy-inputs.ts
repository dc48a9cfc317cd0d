/** Small manifests that would be costly to check without the limits, for tests and the benchmark. */
const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

const NGINX = "nginx.ingress.kubernetes.io/";

/** Written as JSON, which is also YAML. A string such as "<*name>" is put in as it is. */
function manifest(apiVersion: string, kind: string, metadata: object, rest: object): string {
  const object = { apiVersion, kind, metadata: { namespace: "shop", ...metadata }, ...rest };
  return JSON.stringify(object).replace(/"<([^>]*)>"/g, "$1 ");
}

/** The value under an anchor at index 0, and an alias of it at any other. */
const shared = (name: string, value: unknown, index: number): unknown =>
  index === 0 ? { "<anchor>": [name, value] } : `<*${name}>`;

function withAnchors(text: string): string {
  const start = /\{anchor :\["(\w+)",/.exec(text);
  if (!start) return text;
  let [end, depth] = [start.index, 0];
  do depth += Number("[{".includes(text[end]!)) - Number("]}".includes(text[end++]!));
  while (depth > 0);
  const value = text.slice(start.index + start[0].length, end - 2);
  return withAnchors(`${text.slice(0, start.index)} &${start[1]} ${value}${text.slice(end)}`);
}

const path = (written = "/", service = "web", pathType = "ImplementationSpecific"): object => ({
  path: written,
  pathType,
  backend: { service: { name: service, port: { number: 80 } } },
});
const rule = (host: string, paths = [path()]): object => ({ host, http: { paths } });

function ingress(name: string, rules: unknown[], annotations?: object, spec?: object): string {
  return manifest(
    "networking.k8s.io/v1",
    "Ingress",
    { name, annotations },
    { spec: { ingressClassName: "nginx", rules, ...spec } },
  );
}

const annotated = (annotations: object, written = "/"): string[] => [
  ingress("heavy", [rule("a.test", [path(written)])], annotations),
];

function httpRoute(name: string, hosts: number, rules: number, matches: number): string {
  return manifest(
    "gateway.networking.k8s.io/v1",
    "HTTPRoute",
    { name },
    {
      spec: {
        parentRefs: [{ name: "edge" }],
        hostnames: times(hosts, (host) => `h${host}.${name}.test`),
        rules: times(rules, (at) => ({
          matches: times(matches, (match) => ({ path: { value: `/r${at}/m${match}` } })),
          backendRefs: [{ name: "web", port: 80 }],
        })),
      },
    },
  );
}

function ingressRoute(matches: string[]): string {
  const routes = matches.map((match) => ({
    kind: "Rule",
    match,
    services: [{ name: "web", port: 80 }],
  }));
  return manifest("traefik.io/v1alpha1", "IngressRoute", { name: "heavy" }, { spec: { routes } });
}

const anyOf = (count: number, make: (index: number) => string): string =>
  `(${times(count, make).join(" || ")})`;

/** Nine to the power of twelve values. */
const LAUGHS = [
  "a0: &a0 [x]",
  ...times(12, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`),
];

function helmValues(valuesContent: string): string[] {
  const metadata = { name: "traefik", namespace: "kube-system" };
  const spec = { chart: "traefik", valuesContent };
  return ["HelmChart", "HelmChartConfig"].map((kind) =>
    manifest("helm.cattle.io/v1", kind, metadata, { spec }),
  );
}

function controller(name: string, image: string, args: string[]): string {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image, args }] } };
  const spec = { selector: { matchLabels: labels }, template };
  return manifest("apps/v1", "Deployment", { name, namespace: "edge" }, { spec });
}

const service = (name: string, ports: object[]): string =>
  manifest("v1", "Service", { name }, { spec: { ports } });

/** What the inputs are checked with: three controllers, and one fault that none of them may hide. */
export const SURROUNDINGS = [
  manifest(
    "networking.k8s.io/v1",
    "IngressClass",
    { name: "nginx" },
    { spec: { controller: "k8s.io/ingress-nginx" } },
  ),
  controller("nginx", "registry.k8s.io/ingress-nginx/controller:v1.13.3", [
    "/nginx-ingress-controller",
  ]),
  controller("traefik", "traefik:v3.7.1", [
    "--providers.kubernetescrd",
    "--entrypoints.web.address=:8000",
  ]),
  manifest(
    "gateway.networking.k8s.io/v1",
    "GatewayClass",
    { name: "envoy" },
    { spec: { controllerName: "gateway.envoyproxy.io/gatewayclass-controller" } },
  ),
  manifest(
    "gateway.networking.k8s.io/v1",
    "Gateway",
    { name: "edge" },
    {
      spec: {
        gatewayClassName: "envoy",
        listeners: [{ name: "http", protocol: "HTTP", port: 80 }],
      },
    },
  ),
  service("web", [{ port: 80 }]),
  service("other-port", [{ port: 81 }]),
  ingress("bystander", [rule("bystander.test", [path("/", "other-port")])]),
].join("\n---\n");

const INPUTS = {
  "hosts that share paths through an alias": () => {
    const http = { paths: times(400, (n) => path(`/p${n}`)) };
    const rules = times(500, (n) => ({ host: `h${n}.test`, http: shared("http", http, n) }));
    return [ingress("heavy", rules)];
  },
  "the same, within the size of an object": () => {
    const http = { paths: times(100, (n) => path(`/p${n}`)) };
    const rules = times(200, (n) => ({ host: `h${n}.test`, http: shared("http", http, n) }));
    return [ingress("heavy", rules)];
  },
  "the same, over many objects": () => {
    const http = { paths: times(30, (n) => path(`/p${n}`)) };
    return times(100, (at) =>
      ingress(
        `heavy-${at}`,
        times(30, (n) => ({ host: `h${n}.i${at}.test`, http: shared("http", http, n) })),
      ),
    );
  },
  "one long value under many aliases": () =>
    annotated(
      Object.fromEntries(
        times(10_000, (n) => [`${NGINX}a${n}`, shared("text", "x".repeat(100_000), n)]),
      ),
    ),
  "3,500 misspelt annotations": () =>
    annotated(Object.fromEntries(times(3_500, (n) => [`${NGINX}proxy-read-timeout-${n}`, "1"]))),
  "20,000 labels": () => [
    manifest(
      "v1",
      "Service",
      { name: "heavy", labels: Object.fromEntries(times(20_000, (n) => [`_${n}`, ""])) },
      { spec: { ports: [{ port: 80 }] } },
    ),
  ],
  "a rewrite with 130,000 captures": () =>
    annotated({ [`${NGINX}rewrite-target`]: `/${"$1".repeat(130_000)}` }, "/(.*)"),
  "a snippet of 250 kB": () =>
    annotated({ [`${NGINX}configuration-snippet`]: "if ($a) { rewrite ^ /b; ".repeat(10_000) }),
  "15,000 source ranges": () =>
    annotated({
      [`${NGINX}whitelist-source-range`]: times(
        15_000,
        (n) => `10.${n >> 8}.${n & 255}.0/25`,
      ).join(),
    }),
  "15,000 server aliases": () =>
    annotated({ [`${NGINX}server-alias`]: times(15_000, (n) => `h${n}.test`).join() }),
  "the same, on a host of 200 paths": () => [
    ingress(
      "heavy",
      [
        rule(
          "a.test",
          times(200, (n) => path(`/p${n}`)),
        ),
      ],
      {
        [`${NGINX}server-alias`]: times(2_000, (n) => `h${n}.test`).join(),
      },
    ),
  ],
  "long annotations on 240 hosts": () => [
    ingress(
      "heavy",
      times(240, (n) => rule(`h${n}.test`)),
      {
        [`${NGINX}whitelist-source-range`]: times(
          15_000,
          (n) => `10.${n >> 8}.${n & 255}.0/25`,
        ).join(),
      },
    ),
  ],
  "60 hosts whose patterns overlap": () => [
    ingress(
      "heavy",
      times(60, (n) =>
        rule(
          `h${n}.test`,
          [..."abcd"].map((letter) => path(`/.*${letter}.{${20 + (n % 10)}}x${n}`)),
        ),
      ),
      { [`${NGINX}use-regex`]: "true" },
    ),
  ],
  "a path of 200 kB": () => annotated({ [`${NGINX}use-regex`]: "true" }, "/(a|b)".repeat(35_000)),
  "300 paths that backtrack": () => [
    ingress(
      "heavy",
      [
        rule(
          "a.test",
          times(300, (n) => path(`/(a|aa)+(a*)*a{25}b${n}`)),
        ),
      ],
      { [`${NGINX}use-regex`]: "true" },
    ),
  ],
  "300 patterns that overlap in every way": () => [
    ingress(
      "heavy",
      [
        rule(
          "a.test",
          times(300, (n) => path(`/.*a.{${20 + (n % 10)}}(${n})?`)),
        ),
      ],
      { [`${NGINX}use-regex`]: "true" },
    ),
  ],
  "130,000 TLS hosts": () => [
    ingress("heavy", [rule("a.test")], undefined, {
      tls: [0, 130_000].map((count) => ({ hosts: times(count, () => "a"), secretName: "tls" })),
    }),
  ],
  "900 paths on one host": () => [
    ingress("heavy", [
      rule(
        "a.test",
        times(900, (n) => path(`/p${n}`)),
      ),
    ]),
  ],
  "5,000 paths on one host": () => [
    ingress("heavy", [
      rule(
        "a.test",
        times(5_000, (n) => path(`/p${n}`)),
      ),
    ]),
  ],
  "one path, 900 times": () => [
    ingress("heavy", [
      rule(
        "a.test",
        times(900, (n) => path("/", `web-${n}`)),
      ),
    ]),
  ],
  "900 hosts with a wrong port": () => [
    ingress(
      "heavy",
      times(900, (n) => rule(`h${n}.test`, [path("/", "other-port")])),
    ),
  ],
  "5,000 TLS entries": () => [
    ingress("heavy", [rule("a.test")], undefined, {
      tls: times(5_000, (n) => ({ hosts: [`h${n}.test`], secretName: `tls-${n}` })),
    }),
  ],
  "a Service with 10,000 ports": () => [
    service(
      "heavy",
      times(10_000, (n) => ({ name: `p${n}`, port: n + 100 })),
    ),
    ingress("heavy", [rule("a.test", [path("/", "heavy")])]),
  ],
  "500 default classes": () =>
    times(500, (n) =>
      manifest(
        "networking.k8s.io/v1",
        "IngressClass",
        { name: `c${n}`, annotations: { "ingressclass.kubernetes.io/is-default-class": "true" } },
        { spec: { controller: "example.test/other" } },
      ),
    ),
  "the largest HTTPRoute": () => [httpRoute("heavy", 16, 16, 8)],
  "40 of the largest HTTPRoutes": () => times(40, (n) => httpRoute(`heavy-${n}`, 16, 16, 8)),
  "an HTTPRoute with 3,000 hosts and matches": () => [httpRoute("heavy", 3_000, 1, 3_000)],
  "Traefik rules whose choices multiply": () => [
    ingressRoute(
      times(
        300,
        (at) =>
          `${anyOf(16, (n) => `Host(\`h${n}.r${at}.test\`)`)} && ${anyOf(16, (n) => `Path(\`/p${n}\`)`)}`,
      ),
    ),
  ],
  "a Traefik rule with 2,500 hosts": () => [
    ingressRoute([anyOf(2_500, (n) => `Host(\`h${n}.test\`)`)]),
  ],
  "a Traefik rule with 3,000 tests": () => [
    ingressRoute([["Host(`a.test`)", ...times(3_000, (n) => `!Path(\`/p${n}\`)`)].join(" && ")]),
  ],
  "an alias bomb in Helm values": () =>
    helmValues([...LAUGHS, "additionalArguments: *a12", "ports: *a12"].join("\n")),
  "Helm values that hold themselves": () => helmValues("ports: &a {web: *a}"),
  "deep Helm values": () => helmValues(`ports: ${"[".repeat(50_000)}`),
  "20,000 Helm values": () => helmValues(times(20_000, (n) => `key${n}: 1`).join("\n")),
} satisfies Record<string, () => string[]>;

export type HeavyInput = keyof typeof INPUTS;

export const HEAVY_INPUTS = Object.keys(INPUTS) as HeavyInput[];

/** With the limit that the refusal names. */
export const REFUSED: Partial<Record<HeavyInput, RegExp>> = {
  "hosts that share paths through an alias": /add more than 3 MB to this document/,
  "one long value under many aliases": /add more than 3 MB to this document/,
  "the same, over many objects": /3 MB plus 5 times the manifests' own size/,
  "an HTTPRoute with 3,000 hosts and matches": /more than 4,096, which is the limit/,
};

export function heavyInput(name: HeavyInput): string {
  return INPUTS[name]().map(withAnchors).join("\n---\n");
}

/** The yardstick: a large team's rendered manifests. */
export function ordinaryIngresses(count: number): string {
  return times(count, (n) => ingress(`web-${n}`, [rule(`h${n}.test`)])).join("\n---\n");
}
