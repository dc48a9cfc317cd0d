import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { updateTo } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import {
  backend,
  CHART_ARGS,
  classFor,
  clusterOf,
  middleware,
  nginx,
  own,
  route,
  served,
  traefik,
  traefikWith,
  using,
} from "@/tests/support/traefik";
import { parseRequest } from "../../request";
import { describeAnswer, trace } from "../../trace";
import { accepts, leadOf } from "./matcher";

// What 3.7.1 does with ordinary settings is compared with the real program in tests/differential.

const traced = (snapshot: Snapshot, url: string) =>
  trace(snapshot, parseRequest(url), { explain: true });
const answerOf = (objects: unknown[], url: string) =>
  describeAnswer(traced(clusterOf(objects), url));
const version = (tag: string) => traefikWith({ image: `traefik:${tag}` });

describe("entry points", () => {
  const secureOnly = served("cart", "/", {
    annotations: { [own("router.entrypoints")]: "websecure" },
  });

  it("follow the Service's ports, not their names", () => {
    const objects = [
      traefikWith({}, [
        [80, "web"],
        [443, "web"],
        [9443, 8443],
      ]),
      secureOnly,
    ];
    expect(answerOf(objects, "https://shop.test:9443/")).toBe("shop/cart /");
    expect(answerOf(objects, "https://shop.test/")).toBe("404 not found");
  });

  it("get plain HTTP from a load balancer that holds the certificate", () => {
    const proxy = traefikWith({}, [[443, "web"]], {
      "service.beta.kubernetes.io/aws-load-balancer-ssl-cert": "arn",
    })
      .flat()
      .map((each) =>
        each.kind === "Service" ? { ...each, spec: { ...each.spec, type: "LoadBalancer" } } : each,
      );
    expect(answerOf([proxy, served("cart", "/")], "https://shop.test/")).toBe("shop/cart /");
    const redirecting = [
      middleware("https", { redirectScheme: { scheme: "https" } }),
      served("cart", "/", using("shop-https@kubernetescrd")),
    ];
    expect(answerOf([proxy, redirecting], "https://shop.test/")).toBe("302 to https://shop.test/");
  });

  it("say so when the port is a guess", () => {
    expect(traced(clusterOf([traefik(), secureOnly]), "https://shop.test:4443/").caveats).toEqual([
      expect.stringMatching(/Port 4443 is taken to lead to entry point websecure/),
    ]);
  });
});

describe("settings", () => {
  it("come from variables when there are no flags", () => {
    const env = [
      { name: "TRAEFIK_ENTRYPOINTS_WEB_ADDRESS", value: ":8000" },
      { name: "TRAEFIK_PROVIDERS_KUBERNETESINGRESS_STRICTPREFIXMATCHING", value: "true" },
    ];
    expect(
      answerOf(
        [traefikWith({ args: [], env }), served("cart", "/cart")],
        "http://shop.test/carton",
      ),
    ).toBe("404 not found");
    expect(
      answerOf([traefikWith({ env }), served("cart", "/cart")], "http://shop.test/carton"),
    ).toBe("shop/cart /carton");
  });

  it("add up over a repeated list flag", () => {
    const watching = (...names: string[]) =>
      traefik(...names.map((name) => `--providers.kubernetesIngress.namespaces=${name}`));
    expect(answerOf([watching("shop", "other"), served("cart", "/")], "http://shop.test/")).toBe(
      "shop/cart /",
    );
    expect(answerOf([watching("other"), served("cart", "/")], "http://shop.test/")).toBe(
      "404 not found",
    );
  });

  it("are assumed, aloud, when a file holds them", () => {
    const proxy = traefikWith({
      args: ["--configFile=/config/traefik.yaml", "--providers.kubernetesingress=false"],
    });
    const result = traced(clusterOf([proxy, served("cart", "/")]), "http://shop.test/");
    expect(result).toMatchObject({
      outcome: "proxy",
      caveats: [expect.stringContaining("/config/traefik.yaml")],
    });
    const elsewhere = served("cart", "/", {
      annotations: { [own("router.entrypoints")]: "internal" },
    });
    expect(answerOf([proxy, elsewhere], "http://shop.test/")).toBe("unknown");
  });
});

describe("releases", () => {
  it("before 3.7 rank a wildcard above a named host", () => {
    const routes = [
      served("named", "/", { host: "a.shop.test" }),
      served("any", "/", { host: "*.shop.test" }),
    ];
    expect(answerOf([version("v3.6.1"), routes], "http://a.shop.test/")).toBe("shop/any /");
    expect(answerOf([version("v3.7.1"), routes], "http://a.shop.test/")).toBe("unknown");
  });

  it.each([
    ["v3.3.5", "/x/../a/b", "404 not found"],
    ["v3.3.6", "/x/../a/b", "shop/cart /a/b"],
    ["v3.4.0", "/a%2Fb", "shop/cart /a%2Fb"],
    ["v3.4.1", "/a%2Fb", "404 not found"],
    ["v3.6.4", "/a/b/%3F", "400 from the controller"],
    ["v3.6.7", "/a/b/%3F", "shop/cart /a/b/%3F"],
    ["1.7.34", "/a/b", "unknown"],
  ])("%s answers %s with %s", (tag, path, expected) => {
    expect(answerOf([version(tag), served("cart", "/a/b")], `http://shop.test${path}`)).toBe(
      expected,
    );
  });

  it("from 3.7.2 refuse a stripped path that needs cleaning", () => {
    const routes = [
      middleware("strip", { stripPrefix: { prefixes: ["/api"] } }),
      served("api", "/api", using("shop-strip@kubernetescrd")),
    ];
    expect(answerOf([version("v3.7.1"), routes], "http://shop.test/api../admin")).toBe(
      "shop/api /admin",
    );
    expect(answerOf([version("v3.7.2"), routes], "http://shop.test/api../admin")).toBe(
      "400 from the controller",
    );
  });
});

describe("what cannot be known", () => {
  it.each([
    ["another provider's Middleware", "auth@file", []],
    ["a plugin", "shop-a@kubernetescrd", [middleware("a", { plugin: { x: {} } })]],
    [
      "two Middlewares with one id",
      "shop-a-b@kubernetescrd",
      [middleware("a-b", { headers: {} }), middleware("b", { headers: {} }, "shop-a")],
    ],
    [
      "chains that double forty times",
      "shop-c0@kubernetescrd",
      Array.from({ length: 41 }, (_, n) =>
        middleware(
          `c${n}`,
          n === 40
            ? { headers: {} }
            : { chain: { middlewares: [{ name: `c${n + 1}` }, { name: `c${n + 1}` }] } },
        ),
      ),
    ],
    [
      "a path that explodes",
      Array(9).fill("shop-a@kubernetescrd").join(),
      [middleware("a", { replacePathRegex: { regex: ".", replacement: "$0".repeat(50) } })],
    ],
  ])("%s gives unknown", (_, references, objects) => {
    expect(
      answerOf([traefik(), objects, served("cart", "/", using(references))], "http://shop.test/a"),
    ).toBe("unknown");
  });

  it("an unseen Middleware is not a missing one", () => {
    const objects = [traefik(), served("cart", "/", using("shop-strip@kubernetescrd"))];
    expect(traced(clusterOf(objects), "http://shop.test/").outcome).toBe("not-found");
    expect(
      traced(clusterOf(objects, { Middleware: { reason: "forbidden" } }), "http://shop.test/")
        .outcome,
    ).toBe("unknown");
  });

  it("a tie is unknown unless the contenders agree", () => {
    expect(answerOf([traefik(), served("a", "/"), served("b", "/")], "http://shop.test/")).toBe(
      "unknown",
    );
    expect(
      answerOf(
        [traefik(), served("a", "/"), route("b", "/", { service: "a" })],
        "http://shop.test/",
      ),
    ).toBe("shop/a /");
  });

  it("a guard is a caveat", () => {
    const objects = [
      traefik(),
      middleware("office", { ipAllowList: {} }),
      served("cart", "/", using("shop-office@kubernetescrd")),
    ];
    expect(traced(clusterOf(objects), "http://shop.test/")).toMatchObject({
      outcome: "proxy",
      caveats: [expect.stringContaining("ipAllowList")],
    });
  });
});

describe("endpoints", () => {
  const strict = traefikWith({
    args: [...CHART_ARGS, "--providers.kubernetesingress.allowEmptyServices=false"],
  });
  it.each([
    [{ ready: false, serving: true }, "shop/cart /cart", "shop/cart /cart"],
    [{ ready: true, serving: false }, "503 unavailable (shop/cart)", "shop/home /cart"],
    [
      { serving: true, terminating: true },
      "503 unavailable (shop/cart)",
      "503 unavailable (shop/cart)",
    ],
  ])("%j", (conditions, allowingEmpty, otherwise) => {
    const routes = [served("home", "/"), route("cart", "/cart"), backend("cart", { conditions })];
    expect(answerOf([traefik(), routes], "http://shop.test/cart")).toBe(allowingEmpty);
    expect(answerOf([strict, routes], "http://shop.test/cart")).toBe(otherwise);
  });
});

it("says why each other rule lost", () => {
  const objects = [
    traefik(),
    served("home", "/"),
    served("cart", "/cart"),
    route("items", "/cart/items"),
    served("docs", "/docs"),
  ];
  const { losers, caveats } = traced(clusterOf(objects), "http://shop.test/cart/items");
  expect(Object.fromEntries(losers.map(({ rule, reason }) => [rule.source.name, reason]))).toEqual({
    items: "Traefik drops it: Service shop/items does not exist.",
    home: "Its priority, 36, is below 40.",
    docs: 'Host("shop.test") && PathPrefix("/docs") does not match /cart/items.',
  });
  expect(caveats).toEqual([expect.stringContaining("shop/items does not exist")]);
});

it("gives both Services of a weighted canary", () => {
  const canary = served("next", "/", {
    className: "nginx",
    annotations: { [nginx("canary")]: "true", [nginx("canary-weight")]: "10" },
  });
  const objects = [
    traefik("--providers.kubernetesingressnginx"),
    classFor("nginx", "k8s.io/ingress-nginx"),
    served("cart", "/", { className: "nginx" }),
    canary,
  ];
  expect(answerOf(objects, "http://shop.test/")).toBe("shop/cart (90%) or shop/next (10%) /");
});

it("follows edits to the controller and to a Middleware", () => {
  const strip = (prefix: string) => middleware("strip", { stripPrefix: { prefixes: [prefix] } });
  const snapshot = clusterOf([
    traefik(),
    strip("/a"),
    served("cart", "/a", using("shop-strip@kubernetescrd")),
  ]);
  const after = (...objects: Record<string, unknown>[]) => {
    snapshot.update(objects.map((object) => updateTo(ingestTrusted(object))));
    return describeAnswer(traced(snapshot, "http://shop.test/ab/c"));
  };
  expect(after()).toBe("shop/cart /b/c");
  expect(after(strip("/ab"))).toBe("shop/cart /c");
  expect(after(...traefik("--providers.kubernetesingress.strictPrefixMatching"))).toBe(
    "404 not found",
  );
});

it("never indexes a pattern under text that one of its matches lacks", () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  const patterns = text(
    "/",
    "a",
    "b",
    "*",
    "?",
    "|",
    "(a|b)",
    "(",
    ")",
    "[|(]",
    "\\(",
    "{0}",
    "\\Q(\\E",
    "(?i)",
    ".",
  );
  fc.assert(
    fc.property(
      patterns,
      fc.array(text("/", "a", "A", "b", "("), { minLength: 10 }),
      (written, paths) => {
        const matcher = { on: "path", kind: "regex", value: `(?i)^/${written}` } as const;
        for (const path of paths.map((rest) => `/${rest}`))
          if (accepts(matcher, path))
            expect(path.toLowerCase().startsWith(leadOf(matcher))).toBe(true);
      },
    ),
    { numRuns: 3_000 },
  );
});
