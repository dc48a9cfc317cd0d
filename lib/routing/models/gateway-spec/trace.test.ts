import { describe, expect, it } from "vitest";
import { Random } from "@/tests/differential/random";
import { SEED } from "@/tests/support/seed";
import { rulesOf } from "@/lib/route-kinds";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { exampleRequest } from "@/lib/routing/examples";
import { parseRequest } from "@/lib/routing/request";
import { sameRule } from "@/lib/routing/rules";
import { listRoutes } from "@/lib/routing/table";
import { trace } from "@/lib/routing/trace";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { KINDS } from "@/lib/snapshot/kinds";
import { refOf } from "@/lib/snapshot/refs";
import { app, ingress, manifest } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { NOW, snapshotOf, unstored } from "@/tests/support/checks";
import { readManifestText } from "@/tests/support/manifest-text";

const CONTROLLERS = {
  spec: "example.test/gateway",
  envoy: "gateway.envoyproxy.io/gatewayclass-controller",
  istio: "istio.io/gateway-controller",
  cilium: "io.cilium/gateway-controller",
  kgateway: "kgateway.dev/kgateway",
  nginx: "gateway.nginx.org/nginx-gateway-controller",
};
const OLD = { created: "2025-01-01T00:00:00Z" };
const object = (kind, id, spec, meta = {}) =>
  manifest(KINDS[kind].apiVersions[0], kind, id, { spec }, meta);
const HTTP = { name: "http", port: 80, protocol: "HTTP" };
const HTTPS = {
  name: "https",
  port: 443,
  protocol: "HTTPS",
  tls: { certificateRefs: [{ name: "tls" }] },
};
const gateway = (className = "spec", listeners = [HTTP], id = "web/edge", spec = {}) =>
  object("Gateway", id, { gatewayClassName: className, listeners, ...spec });
const to = (name, match = {}, rest = {}) => ({
  matches: [match],
  backendRefs: [{ name, port: 80 }],
  ...rest,
});
const prefix = (value) => ({ path: { type: "PathPrefix", value } });
const regex = (value) => ({ path: { type: "RegularExpression", value } });
const route = (name, rules, spec = {}, meta = {}, kind = "HTTPRoute") =>
  object(
    kind,
    `web/${name}`,
    { parentRefs: [{ name: "edge" }], hostnames: ["app.test"], rules, ...spec },
    meta,
  );
const BASE = [
  Object.entries(CONTROLLERS).map(([name, controllerName]) =>
    object("GatewayClass", name, { controllerName }),
  ),
  ["a", "b", "c"].map((name) => app(`web/${name}`)),
  manifest("v1", "Secret", "web/tls"),
];
const ask = (objects, url = "http://app.test/", { hide = [], ...options } = {}) =>
  trace(snapshotOf([BASE, objects], { hide }), parseRequest(url), {
    explain: true,
    follow: true,
    ...options,
  });
const where = (...question) => {
  const { outcome, service } = ask(...question);
  return outcome === "proxy" ? service : outcome;
};
const states = (objects) =>
  listRoutes(snapshotOf([BASE, objects]))
    .map(({ rule, state }) => `${rule.backend?.name} ${state}`)
    .sort();

describe("patterns", () => {
  const rules = [to("a", prefix("/")), to("b", regex("/v[0-9]")), to("c", regex("/v[0-9]+/?"))];
  it.each([
    ["envoy", "web/c", "web/a"],
    ["cilium", "web/c", "web/a"],
    ["kgateway", "web/b", "web/a"],
    ["istio", "web/a", "web/a"],
    ["nginx", "web/c", "web/c"],
    ["spec", "unknown", "unknown"],
  ])("are matched and ranked as %s does", (dialect, whole, longer) => {
    const objects = [gateway(dialect), route("r", rules)];
    expect(
      ["/v1", "/v1/users", "/other"].map((path) => where(objects, `http://app.test${path}`)),
    ).toEqual([whole, longer, "web/a"]);
  });

  it("come after the exact location that NGINX makes for a bare prefix", () => {
    const objects = [
      gateway("nginx"),
      route("r", [to("a", prefix("/api")), to("b", regex("/a.*"))]),
    ];
    expect([
      where(objects, "http://app.test/api"),
      where(objects, "http://app.test/api/x"),
    ]).toEqual(["web/a", "web/b"]);
  });

  it("are shadowed by a prefix on Istio, and dropped when not valid", () => {
    const beside = (dialect, pattern) =>
      states([gateway(dialect), route("r", [to("a", prefix("/api")), to("b", regex(pattern))])]);
    expect(beside("istio", "/api/v[0-9]")).toEqual(["a active", "b shadowed"]);
    expect(beside("istio", "/api/?v[0-9]")).toEqual(["a active", "b active"]);
    expect(beside("envoy", "/.*")).toEqual(["a shadowed", "b active"]);
    expect(beside("envoy", "/(?=a)")).toEqual(["a active", "b dropped"]);
  });
});

describe("a listener", () => {
  const home = route("home", [to("a")]);
  it("is a hop after the Gateway's address", () => {
    const status = {
      addresses: [{ value: "203.0.113.7" }],
      conditions: [{ type: "Programmed", status: "True" }],
    };
    const { steps, address, via } = ask([{ ...gateway(), status }, home]);
    expect([address, via]).toEqual(["203.0.113.7", "web/edge"]);
    expect(steps.map(({ hop, state }) => `${hop} ${state}`)).toEqual(
      ["address", "controller", "listener", "rule", "service", "endpoints"].map(
        (hop) => `${hop} ok`,
      ),
    );
  });

  const ungranted = { ...HTTPS, tls: { certificateRefs: [{ name: "tls", namespace: "certs" }] } };
  it.each([
    ["is missing", [HTTP], /no listener on port 443, only on 80/],
    ["speaks another protocol", [{ ...HTTP, port: 443 }], /does not speak https/],
    ["conflicts", [HTTPS, { name: "tcp", port: 443, protocol: "TCP" }], /cannot share port 443/],
    ["may not read its certificate", [ungranted], /No ReferenceGrant in namespace certs/],
  ])("that %s is the broken hop", (_name, listeners, text) => {
    const { outcome, status, steps } = ask([gateway("spec", listeners), home], "https://app.test/");
    expect([outcome, status]).toEqual(["not-found", undefined]);
    expect(steps.at(-1)).toMatchObject({
      hop: "listener",
      state: "broken",
      text: expect.stringMatching(text),
    });
  });

  it.each([
    ["TLS", "TLSRoute"],
    ["TCP", "TCPRoute"],
  ])("of protocol %s leaves the answer to its %s", (protocol, kind) => {
    const edge = gateway("spec", [
      { name: "raw", port: 443, protocol, tls: { mode: "Passthrough" } },
    ]);
    expect(where([edge, route("raw", undefined, {}, {}, kind)], "https://app.test/")).toBe(
      "unknown",
    );
    expect(where([edge], "https://app.test/")).toBe("not-found");
  });

  it("of a ListenerSet loses a conflict to the Gateway's own", () => {
    const edge = gateway("spec", [HTTP], "web/edge", {
      allowedListeners: { namespaces: { from: "Same" } },
    });
    const set = object("ListenerSet", "web/more", {
      parentRef: { name: "edge" },
      listeners: [HTTP],
    });
    const junior = route(
      "junior",
      [to("b")],
      { parentRefs: [{ kind: "ListenerSet", name: "more" }] },
      OLD,
    );
    expect(where([edge, set, home, junior])).toBe("web/a");
    expect(states([edge, set, home, junior])).toEqual(["a active", "b dropped"]);
  });

  it("that owns the host hides a route on another", () => {
    const objects = [
      gateway("spec", [HTTP, { ...HTTP, name: "app", hostname: "app.test" }]),
      route("r", [to("a")], { parentRefs: [{ name: "edge", sectionName: "http" }] }),
    ];
    expect(ask(objects)).toMatchObject({
      status: 404,
      losers: [{ reason: expect.stringContaining("listener http") }],
    });
    expect(states(objects)).toEqual(["a shadowed"]);
  });
});

describe("a rule", () => {
  it.each([
    [{ name: "edge", sectionName: "web" }, /no listener named web/],
    [{ name: "edge", port: 81 }, /no listener on port 81/],
    [{ name: "gone" }, /Gateway web\/gone does not exist/],
  ])("that does not attach says why (%#)", (parent, reason) => {
    const { outcome, losers } = ask([gateway(), route("r", [to("a")], { parentRefs: [parent] })]);
    expect([outcome, losers[0].reason]).toEqual(["not-found", expect.stringMatching(reason)]);
  });

  it("loses to an older route with the same match", () => {
    const objects = [
      gateway(),
      route("new", [to("a", prefix("/x/"))]),
      route("old", [to("b", prefix("/x"))], {}, OLD),
    ];
    expect(ask(objects, "http://app.test/x")).toMatchObject({
      service: "web/b",
      losers: [{ reason: expect.stringContaining("older route") }],
    });
    expect(states(objects)).toEqual(["a shadowed", "b active"]);
  });

  it("of a wildcard answers beside a named host only by the specification", () => {
    const routes = [
      route("named", [to("a", prefix("/a"))]),
      route("any", [to("b")], { hostnames: ["*.test"] }),
    ];
    expect(where([gateway(), routes])).toBe("web/b");
    for (const dialect of ["envoy", "istio", "cilium", "kgateway", "nginx"]) {
      const { status, caveats, losers } = ask([gateway(dialect), routes]);
      expect(status).toBe(404);
      expect(caveats).toContainEqual(expect.stringContaining("only the rules of app.test"));
      expect(losers[0].reason).toMatch(/more specific hostname/);
      expect(where([gateway(dialect), routes], "http://a.b.c.test/")).toBe("web/b");
    }
  });

  it("of a wildcard shares the virtual host of a listener that names the host", () => {
    const routes = [
      route("named", [to("a", prefix("/a"))]),
      route("any", [to("b")], { hostnames: [] }),
    ];
    expect(where([gateway("envoy", [{ ...HTTP, hostname: "app.test" }]), routes])).toBe("web/b");
  });

  it("of a wildcard may answer when the named host's only rule may be refused", () => {
    const routes = [
      route("named", [to("a", regex("/a("))]),
      route("any", [to("b")], { hostnames: [] }),
    ];
    expect(where([gateway("envoy"), routes])).toBe("unknown");
  });

  it("with a method beats one with two headers, except on Envoy Gateway", () => {
    const headers = ["a", "b"].map((name) => ({ name, value: "1" }));
    const both = route("r", [to("a", { method: "GET" }), to("b", { headers })]);
    const request = parseRequest("http://app.test/", { a: "1", b: "1" });
    const winner = (dialect) => trace(snapshotOf([BASE, gateway(dialect), both]), request).service;
    expect(["spec", "istio", "envoy"].map(winner)).toEqual(["web/a", "web/a", "web/b"]);
  });

  it("shows the share of an invalid backend as broken", () => {
    const backendRefs = [
      { name: "a", port: 80 },
      { name: "gone", port: 80, weight: 3 },
    ];
    const { service, candidates, steps } = ask([gateway(), route("r", [{ backendRefs }])]);
    expect([service, candidates[0]]).toEqual(["web/a", { service: "web/gone", share: "75%" }]);
    expect(steps.find(({ state }) => state === "broken").text).toMatch(/75%.*500/);
  });

  it("fails under a BackendTLSPolicy whose CA is missing", () => {
    const policy = object("BackendTLSPolicy", "web/p", {
      targetRefs: [{ group: "", kind: "Service", name: "a", sectionName: "http" }],
      validation: {
        hostname: "a.test",
        caCertificateRefs: [{ group: "", kind: "ConfigMap", name: "ca" }],
      },
    });
    const objects = [gateway(), route("r", [to("a")]), policy];
    expect(where(objects)).toBe("error");
    expect(where([objects, manifest("v1", "ConfigMap", "web/ca")])).toBe("web/a");
  });

  it("of a GRPCRoute ranks by service and then method, and yields to an older HTTPRoute", () => {
    const rules = [
      to("a", { method: { method: "Get" } }),
      to("b", { method: { service: "shop.Cart" } }),
      to("c", { method: { service: "shop.Cart", method: "Add" } }),
    ];
    const objects = [gateway(), route("grpc", rules, {}, {}, "GRPCRoute")];
    const paths = ["/shop.User/Get", "/shop.Cart/Get", "/shop.Cart/Add", "/shop.User/Add"];
    expect(paths.map((path) => where(objects, `http://app.test${path}`))).toEqual([
      "web/a",
      "web/b",
      "web/c",
      "not-found",
    ]);
    expect(
      where([objects, route("web", [to("a")], {}, OLD)], "http://app.test/shop.Cart/Add"),
    ).toBe("web/a");
  });

  it("gives its guards and its timeout", () => {
    const edge = gateway("envoy", [HTTPS], "web/edge", {
      tls: { frontend: { default: { validation: {} } } },
    });
    const timeouts = { request: "1m", backendRequest: "20s" };
    expect(ask([edge, route("r", [to("a", {}, { timeouts })])], "https://app.test/")).toMatchObject(
      {
        guards: [{ kind: "client-certificate" }],
        limits: [{ amount: 20 }],
      },
    );
  });

  it("wins its own example request unless it is read as shadowed", () => {
    const random = new Random(SEED);
    const pick = (items) => random.pick(items);
    for (let round = 0; round < 30; round++) {
      const match = () => ({
        path: { type: "Exact", value: pick(["/", "/a", "/a/b"]) },
        method: pick([undefined, "POST"]),
        headers: pick([undefined, [{ name: "X-A", value: "1" }], [{ name: "x-a", value: "1" }]]),
        queryParams: pick([undefined, [{ name: "q", value: "2" }]]),
      });
      const routes = [1, 2, 3, 4].map((n) =>
        route(
          `r${n}`,
          [to("a", match()), to("b", match())],
          { hostnames: pick([["a.app.test"], ["*.app.test"]]) },
          pick([{}, OLD]),
        ),
      );
      const snapshot = snapshotOf([
        BASE,
        gateway("spec", [{ ...pick([HTTP, HTTPS]), port: 8443 }]),
        routes,
      ]);
      for (const { rule, state, by } of listRoutes(snapshot)) {
        const winner = trace(snapshot, exampleRequest(snapshot, rule)).rule;
        expect(sameRule(winner, state === "active" ? rule : by)).toBe(true);
      }
    }
  });
});

describe("a policy or extension", () => {
  const home = route("home", [to("a")], {}, { labels: { tier: "web" } });
  const on = (kind, name, sectionName = undefined) => ({
    targetRefs: [{ kind, name, sectionName }],
  });
  const pods = (name) => ({
    workloadSelector: { labels: { "gateway.networking.k8s.io/gateway-name": name } },
  });
  it.each([
    ["envoy", "SecurityPolicy", on("HTTPRoute", "home"), on("HTTPRoute", "other"), "proxy"],
    [
      "envoy",
      "ClientTrafficPolicy",
      on("Gateway", "edge", "http"),
      on("Gateway", "edge", "https"),
      "proxy",
    ],
    [
      "envoy",
      "BackendTrafficPolicy",
      { targetSelectors: [{ kind: "HTTPRoute", matchLabels: { tier: "web" } }] },
      { targetSelectors: [{ kind: "HTTPRoute", matchLabels: { tier: "db" } }] },
      "proxy",
    ],
    ["envoy", "EnvoyPatchPolicy", on("GatewayClass", "envoy"), on("Gateway", "other"), "unknown"],
    ["istio", "EnvoyFilter", pods("edge"), pods("other"), "unknown"],
    ["istio", "AuthorizationPolicy", {}, { selector: { matchLabels: { app: "db" } } }, "proxy"],
    ["nginx", "SnippetsPolicy", on("Gateway", "edge"), on("Gateway", "other"), "unknown"],
    ["kgateway", "TrafficPolicy", on("Gateway", "edge"), on("Gateway", "other"), "proxy"],
    [
      "cilium",
      "CiliumEnvoyConfig",
      { services: [{ name: "cilium-gateway-edge" }] },
      { services: [{ name: "db" }] },
      "unknown",
    ],
  ])("of %s, %s, counts only on its targets", (dialect, kind, here, elsewhere, outcome) => {
    const under = (spec) => ask([gateway(dialect), home, object(kind, "web/p", spec)]);
    expect(under(here)).toMatchObject({
      outcome,
      caveats: expect.arrayContaining([expect.stringContaining(`${kind} web/p`)]),
    });
    expect(under(elsewhere).outcome).toBe("proxy");
    expect(under(elsewhere).caveats.join()).not.toContain(kind);
  });

  it("of a kind that may not be read is a caveat, for its own implementation only", () => {
    const hide = ["SecurityPolicy"];
    expect(ask([gateway("envoy"), home], undefined, { hide }).caveats).toEqual([
      expect.stringContaining("SecurityPolicy"),
    ]);
    expect(ask([gateway("istio"), home], undefined, { hide }).caveats).toEqual([]);
  });

  it.each([
    {
      filters: [
        {
          type: "ExtensionRef",
          extensionRef: { group: "gateway.envoyproxy.io", kind: "HTTPRouteFilter", name: "f" },
        },
      ],
    },
    { backendRefs: [{ group: "gateway.envoyproxy.io", kind: "Backend", name: "b" }] },
  ])("in the rule makes the answer unknown (%#)", (rest) => {
    expect(where([gateway("envoy"), route("r", [to("a", {}, rest)])])).toBe("unknown");
  });
});

describe("what is not in sight", () => {
  const api = route("api", [to("a", prefix("/api"))]);
  it.each(["Gateway", "GatewayClass"])("is assumed, and gives no 404: the %s", (kind) => {
    const options = { hide: [kind] };
    expect(ask([gateway(), api], "http://app.test/api", options)).toMatchObject({
      service: "web/a",
      caveats: [expect.stringMatching(/We assume.*not in sight/)],
    });
    expect(where([gateway(), api], "http://app.test/", options)).toBe("unknown");
  });

  it("gives an example URL the scheme of the listener's name", () => {
    const secure = route("r", [to("a")], { parentRefs: [{ name: "edge", sectionName: "https" }] });
    const snapshot = snapshotOf([BASE, secure], { hide: ["Gateway"] });
    expect(exampleRequest(snapshot, listRoutes(snapshot)[0].rule).url).toBe("https://app.test/");
  });

  it("makes no loop of an upgrade to https", () => {
    const filters = [{ type: "RequestRedirect", requestRedirect: { scheme: "https" } }];
    const on = (sectionName) => ({ parentRefs: [{ name: "edge", sectionName }] });
    const next = (...routes) => ask(routes, undefined, { hide: ["Gateway"] }).redirects[0].outcome;
    expect(next(route("up", [{ filters }], on("http")), route("z", [to("a")], on("https")))).toBe(
      "proxy",
    );
    expect(next(route("up", [{ filters }], on("plain")))).toBe("unknown");
  });

  it.each(["HTTPRoute", "ListenerSet"])("gives no 404 while a %s may exist", (kind) => {
    const edge = gateway("spec", [{ ...HTTP, hostname: "other.test" }], "web/edge", {
      allowedListeners: { namespaces: { from: "All" } },
    });
    expect(where([edge, api], undefined, { hide: [kind] })).toBe("unknown");
  });

  it.each([
    [gateway(), route("r", [to("a")], { hostnames: ["app.${DOMAIN}"] })],
    [gateway("spec", [{ ...HTTP, hostname: "*.${DOMAIN}" }]), route("r", [to("a")])],
    [gateway(), route("r", [to("a", prefix("/${BASE}"))])],
  ])("includes a placeholder (%#)", (...objects) => {
    const text = [BASE, objects]
      .flat(Infinity)
      .map((each) => JSON.stringify(unstored(each)))
      .join("\n---\n");
    const snapshot = new BaseSnapshot(readManifestText(text, { file: "app.yaml" }), { now: NOW });
    expect(trace(snapshot, parseRequest("http://app.test/x")).outcome).toBe("unknown");
  });
});

describe("several Gateways", () => {
  const objects = [
    gateway(),
    gateway("envoy", [HTTP], "web/inner"),
    gateway("spec", [HTTP], "other/inner"),
    route("out", [to("a")]),
    route("in", [to("b")], { parentRefs: [{ name: "inner" }] }),
    nginxController(),
    ingress("web/c", { host: "app.test" }),
  ];
  it("each give an answer, and `via` picks one", () => {
    const { others, ...first } = ask(objects);
    expect([first, ...others].map(({ service }) => service).sort()).toEqual([
      "web/a",
      "web/b",
      "web/c",
    ]);
    for (const { via, service } of [first, ...others])
      expect(where(objects, undefined, { via })).toBe(service);
    expect(
      ["edge", "other/inner", "ingress-nginx"].map((via) => where(objects, undefined, { via })),
    ).toEqual(["web/a", "not-found", "web/c"]);
  });

  it.each([
    ["inner", /more than one.*web\/inner and other\/inner/],
    ["egde", /No Gateway or controller is named "egde".*web\/edge/],
  ])("are listed when `via` is %s", (via, message) => {
    expect(() => ask(objects, undefined, { via })).toThrow(message);
  });

  it("follow a change to a Gateway or a route", () => {
    const snapshot = snapshotOf([BASE, gateway(), route("r", [to("a")])]);
    const after = (changed) => {
      const next = ingestTrusted(changed);
      snapshot.update([{ ref: refOf(next), object: next }]);
      const { service, outcome } = trace(snapshot, parseRequest("http://app.test/"));
      return service ?? outcome;
    };
    const changes = [
      gateway(),
      route("r", [to("b")]),
      gateway("spec", [{ ...HTTP, hostname: "x.test" }]),
      gateway(),
    ];
    expect(changes.map(after)).toEqual(["web/a", "web/b", "not-found", "web/b"]);
  });
});

it("finds an Istio policy that picks a Gateway's pods by its infrastructure labels", () => {
  const labels = { tier: "edge" };
  const edge = gateway("istio", [HTTP], "web/edge", { infrastructure: { labels } });
  const policy = object("TrafficExtension", "web/lua", { selector: { matchLabels: labels } });
  const caveatsOn = (parent) => ask([parent, route("r", [to("a")]), policy]).caveats;
  expect(caveatsOn(edge)).toEqual([expect.stringContaining("TrafficExtension web/lua")]);
  expect(caveatsOn(gateway("istio"))).toEqual([]);
});

describe("an EnvoyProxy", () => {
  const parametersRef = { group: "gateway.envoyproxy.io", kind: "EnvoyProxy", name: "tuned" };
  const tuned = object("GatewayClass", "tuned", {
    controllerName: CONTROLLERS.envoy,
    parametersRef,
  });
  const caveatsOf = (...objects) => ask([tuned, objects], "http://app.test/a").caveats.join();
  const [wide, narrow] = [to("a", prefix("/")), to("b", prefix("/a"))];

  it("is a caveat where the written order would give another answer", () => {
    const own = gateway("envoy", [HTTP], "web/edge", { infrastructure: { parametersRef } });
    expect(caveatsOf(gateway("tuned"), route("r", [wide, narrow]))).toMatch(/preserveRouteOrder/);
    expect(caveatsOf(own, route("r", [wide, narrow]))).toMatch(/preserveRouteOrder/);
    expect(caveatsOf(gateway("tuned"), route("r", [narrow, wide]))).toBe("");
    expect(caveatsOf(gateway("envoy"), route("r", [wide, narrow]))).toBe("");
  });

  it("is a caveat where a merged Gateway would take the host", () => {
    const beside = (className) =>
      caveatsOf(
        gateway("tuned"),
        gateway(className, [{ ...HTTP, hostname: "app.test" }], "web/other"),
        route("r", [wide]),
      );
    expect(beside("tuned")).toMatch(/mergeGateways, Gateway web\/other/);
    expect(beside("envoy")).not.toMatch(/mergeGateways/);
  });
});

it("reads and traces hostless routes on one Gateway with work in step with their number", () => {
  const objectsRead = (amount) => {
    const routes = Array.from({ length: amount }, (_, n) =>
      route(`r${n}`, [to("a", prefix(`/p${n}`))], { hostnames: [] }),
    );
    const snapshot = snapshotOf([BASE, gateway("envoy"), routes]);
    const find = snapshot.find.bind(snapshot);
    let read = 0;
    snapshot.find = (...lookup) => {
      const listing = find(...lookup);
      read += listing.items.length;
      return listing;
    };
    listRoutes(snapshot);
    for (const rule of allRoutes(snapshot).items.flatMap(rulesOf))
      expect(trace(snapshot, exampleRequest(snapshot, rule), { brief: true }).rule).toBe(rule);
    return read;
  };
  expect(objectsRead(200)).toBeLessThan(2.2 * objectsRead(100));
});
