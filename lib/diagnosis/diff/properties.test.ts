import fc from "fast-check";
import { expect, it } from "vitest";
import { parseRequest } from "@/lib/routing/request";
import { sameAnswer } from "@/lib/routing/same-answer";
import { trace } from "@/lib/routing/trace";
import { app, ingress, ingressClass, manifest, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { diffSnapshots } from ".";

const SERVICES = ["red", "green", "blue"];
const GATEWAY_API = "gateway.networking.k8s.io/v1";
const oneOf = (...values) => fc.constantFrom(...values);
const words = (text) => oneOf(...text.split(" "));

const MIDDLEWARES = {
  strip: { stripPrefix: { prefixes: ["/a"] } },
  "strip-more": { stripPrefix: { prefixes: ["/a/b", "/a"] } },
  swap: { replacePathRegex: { regex: "^/a/([0-9]+)/(.*)", replacement: "/$2/$1" } },
  moved: { redirectRegex: { regex: "^http://a\\.test/b/1(.*)", replacement: "http://b.test/$1" } },
  office: { ipAllowList: { sourceRange: ["10.0.0.0/8"] } },
  home: { ipAllowList: { sourceRange: ["192.0.2.0/24"] } },
  small: { buffering: { maxRequestBodyBytes: 1024 } },
};

const CLUSTER = [
  nginxController(),
  traefikController(),
  ingressClass("plain", "example.test/ingress"),
  SERVICES.map((name) => app(`shop/${name}`)),
  Object.entries(MIDDLEWARES).map(([name, spec]) =>
    manifest("traefik.io/v1alpha1", "Middleware", `shop/${name}`, { spec }),
  ),
  manifest(GATEWAY_API, "GatewayClass", "envoy", {
    spec: { controllerName: "gateway.envoyproxy.io/gatewayclass-controller" },
  }),
  manifest(GATEWAY_API, "Gateway", "shop/edge", {
    spec: {
      gatewayClassName: "envoy",
      listeners: [80, 8080].map((port) => ({ name: `on-${port}`, port, protocol: "HTTP" })),
    },
  }),
];

const shared = {
  host: oneOf("a.test", "a.test", "a.test", "b.test", "*.test", null),
  service: oneOf(...SERVICES),
};
const plainPaths = words("/ /a /a/ /A /a/b /b /ab /b/1");

function asIngress(className) {
  return ({ annotations, ...options }, name) =>
    ingress(name, { className, annotations, ...options });
}

function editOfSecondRule(service, field, value) {
  const root = { host: "a.test", service: "red", path: "/", pathType: "Prefix" };
  return [[root, { ...root, service, path: "/a" }], 1, field, { [field]: value }];
}

const FAMILIES = {
  "ingress-nginx": {
    fields: {
      ...shared,
      path: fc.oneof(
        plainPaths,
        words(
          String.raw`/a(/|$)(.*) /a/?(.*) /a/(.*) /(.*)/(.*) /(.*?)/(.*) /a/(\d+)/(.*) /a/([0-9]+)/(.*) /(?!a)(.*) /[ab]/1$`,
        ),
      ),
      pathType: words("ImplementationSpecific ImplementationSpecific Exact"),
      annotations: oneOf(
        {},
        { "use-regex": "true" },
        { "rewrite-target": "/$1" },
        { "rewrite-target": "/$2" },
        { "rewrite-target": "/$2?" },
        { "force-ssl-redirect": "true" },
        { "force-ssl-redirect": "true", "preserve-trailing-slash": "true" },
        { "app-root": "/b" },
        { "server-alias": "*.a.test" },
        { "server-alias": "~^b\\d\\.test$" },
        { "auth-url": "http://sso.test/" },
        { "proxy-body-size": "1024k" },
        { "proxy-body-size": "8m" },
        { canary: "true", "canary-by-header": "x-track" },
        { canary: "true", "canary-by-header": "x-track", "canary-by-header-pattern": "^(qa|beta)" },
        { canary: "true", "canary-by-cookie": "track" },
      ).map(nginx),
    },
    build: asIngress("nginx"),
  },
  Traefik: {
    fields: {
      ...shared,
      path: plainPaths,
      pathType: words("Prefix Exact ImplementationSpecific"),
      annotations: fc
        .shuffledSubarray(Object.keys(MIDDLEWARES), { maxLength: 2 })
        .map((names) => names.map((name) => `shop-${name}@kubernetescrd`).join())
        .map((list) => (list ? { "traefik.ingress.kubernetes.io/router.middlewares": list } : {})),
    },
    build: asIngress("traefik"),
  },
  "the Ingress specification": {
    fields: { ...shared, path: plainPaths, pathType: words("Prefix Exact") },
    build: asIngress("plain"),
    // Random edits that change no answer are mostly to rules that tie, which is unproven.
    examples: [
      editOfSecondRule("green", "path", "/a/"),
      editOfSecondRule("red", "path", "/b"),
      editOfSecondRule("red", "pathType", "Exact"),
    ],
  },
  "a Gateway": {
    fields: {
      ...shared,
      path: fc.oneof(
        fc.record({ type: words("PathPrefix Exact"), value: plainPaths }),
        fc.record({
          type: oneOf("RegularExpression"),
          value: words(String.raw`/a/\d+ /a/[0-9]+ /a.* (?i)/a/b`),
        }),
      ),
      match: oneOf(
        {},
        { method: "POST" },
        { method: "GET" },
        { headers: [{ name: "X-Track", value: "qa" }] },
        { headers: [{ name: "x-track", type: "RegularExpression", value: "qa|beta" }] },
        { queryParams: [{ name: "v", value: "2" }] },
      ),
      prefix: oneOf(undefined, undefined, "/", "/b"),
      port: oneOf(undefined, undefined, 80, 8080),
    },
    build: ({ host, service, path, match, prefix, port }, name) =>
      manifest(GATEWAY_API, "HTTPRoute", name, {
        spec: {
          parentRefs: [{ name: "edge", port }],
          hostnames: host ? [host] : [],
          rules: [
            {
              matches: [{ path, ...match }],
              filters:
                prefix && path.type === "PathPrefix"
                  ? [
                      {
                        type: "URLRewrite",
                        urlRewrite: {
                          path: { type: "ReplacePrefixMatch", replacePrefixMatch: prefix },
                        },
                      },
                    ]
                  : [],
              backendRefs: [{ name: service, port: 80 }],
            },
          ],
        },
      }),
  },
};

const REQUESTS = fc.sample(
  fc
    .tuple(
      words(
        "http://a.test http://a.test https://a.test http://a.test:8080 http://b.test http://b1.test http://x.a.test http://y.x.a.test http://other.example",
      ),
      fc.array(words("a a b b A ab 1 12 x"), { maxLength: 4, size: "max" }),
      oneOf("", "", "/"),
      oneOf("", "", "?v=2", "?q=1"),
      oneOf(
        {},
        {},
        { "x-track": "qa" },
        { "x-track": "beta2" },
        { "x-track": "always" },
        { cookie: "track=always" },
      ),
      words("GET GET POST PUT"),
    )
    .map(([origin, parts, slash, query, headers, method]) =>
      parseRequest(
        `${origin}/${parts.join("/")}${parts.length ? slash : ""}${query}`,
        headers,
        method,
      ),
    ),
  { numRuns: 2_000 },
);

it.each(Object.entries(FAMILIES))(
  "under %s, says same only where no request differs",
  (_name, { fields, build, examples = [] }) => {
    const verdicts = { same: 0, different: 0, unproven: 0 };
    const route = fc.record(fields);
    const property = fc.property(
      fc.array(route, { minLength: 2, maxLength: 4 }),
      fc.nat(),
      oneOf(...Object.keys(fields)),
      route,
      (routes, position, field, donor) => {
        const mutated = routes.with(position % routes.length, {
          ...routes[position % routes.length],
          [field]: donor[field],
        });
        fc.pre(JSON.stringify(mutated) !== JSON.stringify(routes));
        const sides = [routes, mutated].map((set) =>
          snapshotOf([CLUSTER, set.map((each, index) => build(each, `shop/r${index}`))]),
        );
        const answersTo = (request) => sides.map((side) => trace(side, request, { brief: true }));
        const { verdict, differences } = diffSnapshots(...sides);
        verdicts[verdict]++;

        for (const { url, headers, method, before, after } of differences) {
          expect(sameAnswer(before, after), url).toBe(false);
          const traced = answersTo(parseRequest(url, headers, method));
          for (const [index, reported] of [before, after].entries())
            expect(
              [traced[index], ...(traced[index].others ?? [])].some((each) =>
                sameAnswer(each, reported),
              ),
              url,
            ).toBe(true);
        }
        if (verdict === "same")
          expect(REQUESTS.find((request) => !sameAnswer(...answersTo(request)))).toBeUndefined();
      },
    );
    fc.assert(property, { numRuns: 60 + examples.length, examples, endOnFailure: true });
    expect(verdicts.same).toBeGreaterThan(2);
    expect(verdicts.different).toBeGreaterThan(20);
  },
);
