import { describe, expect, it } from "vitest";
import { runningControllers } from "@/lib/routing/controllers";
import { parseRequest } from "@/lib/routing/request";
import { listRoutes } from "@/lib/routing/table";
import { trace } from "@/lib/routing/trace";
import { updateTo } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { app, ingress, ingressClass, manifest, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { diffSnapshots } from ".";
import { compareSnapshots } from "../compare";

const APPS = ["cart", "home"].map((name) => app(`shop/${name}`));
const site = (routes, config = {}, options = {}) =>
  snapshotOf([nginxController({ config }), traefikController(), APPS, routes], options);
const route = (name, annotations = {}, options = {}) =>
  ingress(`shop/${name}`, {
    host: "shop.test",
    service: name,
    annotations: nginx(annotations),
    ...options,
  });
const cart = (annotations, options) => [route("cart", annotations, options)];
const pattern = (path) => ({ path, pathType: "ImplementationSpecific" });
const diff = (before, after, options) => diffSnapshots(site(before), site(after), options);
const causesIn = ({ differences }) => differences.map(({ cause }) => cause);

const SSO = { "auth-url": "http://sso.test/" };
const OFFICE = { "allowlist-source-range": "10.0.0.0/8" };

describe("access", () => {
  it.each([
    ["a lost login", SSO, {}, true, /external login .* no longer applies/],
    ["a gained login", {}, SSO, false, /now applies/],
    [
      "another login",
      SSO,
      { "auth-url": "http://other.test/" },
      false,
      /from http:..sso.test. to http:..other.test/,
    ],
    [
      "a wider range",
      OFFICE,
      { "allowlist-source-range": "10.0.0.0/7" },
      true,
      /from 10.0.0.0.8 to 10.0.0.0.7/,
    ],
    [
      "a range of everyone",
      OFFICE,
      { "allowlist-source-range": "0.0.0.0/0" },
      true,
      /no longer applies/,
    ],
    [
      "satisfy any",
      { ...SSO, ...OFFICE },
      { ...SSO, ...OFFICE, satisfy: "any" },
      true,
      /one of several ways in/,
    ],
  ])("tells of %s", (_name, before, after, losesAccess, cause) => {
    expect(diff(cart(before), cart(after)).differences).toMatchObject([
      {
        kind: "access",
        losesAccess,
        breaks: false,
        cause: expect.stringMatching(cause),
        hosts: ["shop.test"],
      },
    ]);
  });

  it("sees a change in a part of a login's URL that it does not show", () => {
    const login = (token) => ({
      "global-auth-url": `http://me:hunter2@sso.test/check?key=${token}`,
    });
    const result = diffSnapshots(
      site(cart(), login("t0ps3cret")),
      site(cart(), login("0thers3cret")),
    );
    expect(causesIn(result)).toEqual([
      expect.stringMatching(/global-auth-url.* changes in a part that is not shown/),
    ]);
    expect(JSON.stringify(result)).not.toMatch(/hunter2|s3cret/);
  });

  it("takes the same ranges as one guard, wherever and however they are written", () => {
    const before = site(cart(), { "whitelist-source-range": "192.0.2.1/32, 10.0.0.0/8" });
    const after = site(cart({ "allowlist-source-range": "10.0.0.0/8,192.0.2.1" }));
    expect(diffSnapshots(before, after)).toEqual({
      verdict: "same",
      differences: [],
      unproven: [],
    });
  });

  it("counts plain HTTP, once it is served, as a way around a client certificate", () => {
    const ca = manifest("v1", "Secret", "shop/ca", {});
    const guarded = (more) => [
      ca,
      cart({ "auth-tls-secret": "shop/ca", ...more }, { tlsSecret: "ca" }),
    ];
    expect(diff(guarded(), guarded({ "ssl-redirect": "false" })).differences[0]).toMatchObject({
      url: "http://shop.test/",
      losesAccess: true,
    });
  });
});

describe("hosts with the same paths", () => {
  const rewriting = (name, target) =>
    route(
      name,
      { "use-regex": "true", "rewrite-target": target },
      { host: `${name}.test`, ...pattern("/app(/|$)(.*)") },
    );

  it("share only the rewrites that agreed", () => {
    // Every target gives "/" for the witness, "/app", and "/$2$2" differs on longer paths.
    const { differences } = diff(
      [rewriting("cart", "/$2"), rewriting("home", "/$2")],
      [rewriting("cart", "/$2$3"), rewriting("home", "/$2$2")],
    );
    expect(differences.flatMap(({ hosts }) => hosts)).toEqual(["home.test"]);
  });
});

describe("limits", () => {
  it("make one difference for all the rules of an Ingress", () => {
    const paths = ["/a", "/b", "/c"].map((path) => ({ path }));
    const withSize = (size) => cart({ "proxy-body-size": size }, { paths });
    expect(withSize("8m")[0].spec.rules[0].http.paths).toHaveLength(3);
    expect(diff(withSize("8m"), withSize("2m")).differences).toMatchObject([{ kind: "limit" }]);
  });

  it("are on an answer, each with where it is set", () => {
    const snapshot = site(cart({ "proxy-body-size": "8m", "limit-rpm": "30" }), {
      "proxy-read-timeout": "120",
    });
    const { limits } = trace(snapshot, parseRequest("http://shop.test/"));
    expect(
      limits.map(({ kind, value, source }) => `${kind} ${value} ${source.object?.kind ?? source}`),
    ).toEqual([
      "body-size 8 MiB Ingress",
      "rate 30 a minute Ingress",
      "connect-timeout 5 s default",
      "read-timeout 120 s ConfigMap",
      "send-timeout 60 s default",
      "response-header-size 4 KiB default",
      "request-header-size 8 KiB default",
    ]);
  });

  it("differ by amount, not by spelling", () => {
    expect(diff(cart(), cart({ "proxy-body-size": "1024k" })).verdict).toBe("same");
    expect(causesIn(diff(cart(), cart({ "proxy-body-size": "0" })))).toEqual([
      "The largest request body goes from 1 MiB (the default) to none (proxy-body-size of Ingress shop/cart).",
    ]);
  });

  it("of the whole controller are said once, with their hosts", () => {
    const routes = [cart(), route("home", {}, { host: "home.test" })];
    expect(
      diffSnapshots(site(routes), site(routes, { "proxy-body-size": "2m" })).differences,
    ).toMatchObject([{ kind: "limit", hosts: ["home.test", "shop.test"] }]);
  });
});

describe("routes", () => {
  it("tells rewrites apart that agree on the shortest paths", () => {
    const splitting = (path) => cart({ "rewrite-target": "/$1" }, pattern(path));
    const { differences } = diff(splitting("/(.+)/(.*)"), splitting("/(.+?)/(.*)"));
    expect(differences).toMatchObject([
      { kind: "route", breaks: false, cause: expect.stringContaining("in place of") },
    ]);
  });

  it("sees another port of the same Service", () => {
    const service = manifest("v1", "Service", "shop/cart", {
      spec: { type: "ExternalName", externalName: "cart.test" },
    });
    expect(
      causesIn(diff([service, cart({}, { port: 80 })], [service, cart({}, { port: 81 })])),
    ).toEqual(["shop/cart is reached on port 81 in place of 80."]);
  });

  it("puts lost access first, then URLs that stop working", () => {
    const result = diff(
      [
        route("home", { "proxy-body-size": "2m" }, { path: "/a" }),
        route("cart", SSO, { host: "z.test" }),
      ],
      [route("home", {}, { path: "/a/b" }), route("cart", {}, { host: "z.test" })],
    );
    expect(result.differences.map(({ kind, url, breaks }) => `${kind} ${url} ${breaks}`)).toEqual([
      "access http://z.test/ false",
      "route http://shop.test/a true",
      "limit http://shop.test/a/b false",
    ]);
  });

  it("does not call a URL broken that moves to another Service, or that led to a 404", () => {
    expect(diff(cart(), cart({}, { service: "home" })).differences).toMatchObject([
      { breaks: false },
    ]);
    const secure = cart({ "force-ssl-redirect": "true" }, { path: "/a" });
    const { differences } = diff(secure, cart({}, { path: "/a" }));
    expect(differences.map(({ after, breaks }) => `${after.outcome} ${breaks}`).sort()).toEqual([
      "not-found false",
      "proxy false",
    ]);
  });

  it("calls a URL broken that now redirects in a loop", () => {
    const looping = cart({ "permanent-redirect": "http://shop.test/again" });
    expect(diff(cart(), looping).differences).toMatchObject([{ breaks: true }]);
  });

  it("ranks differences by the hits of real requests", () => {
    const routes = (service) =>
      ["/a", "/b"].map((path, index) => route(`r${index}`, {}, { path, service }));
    const requests = [{ request: parseRequest("http://shop.test/b/7"), hits: 9 }];
    expect(diff(routes("cart"), routes("home"), { requests }).differences).toMatchObject([
      { url: "http://shop.test/b", hits: 9 },
      { url: "http://shop.test/a" },
    ]);
  });

  it("lists among a preview's routes a change that the example URLs miss", () => {
    const before = site([cart({ "use-regex": "true" }, pattern("/v[0-9]+/cart")), route("home")]);
    const narrowed = ingestTrusted(route("cart", { "use-regex": "true" }, pattern("/v[0-9]/cart")));
    const { routeChanges } = compareSnapshots(before, before.overlay([updateTo(narrowed)]));
    expect(routeChanges.map(({ url }) => url)).toEqual(["http://shop.test/v11/cart"]);
  });

  it("finds a pattern that two others hide between them", () => {
    const paths = ["/v[12]/", "/v1/(.*)?", "/v2/(.*)?", "/v[23]/"].map(pattern);
    const states = listRoutes(site(cart({ "use-regex": "true" }, { paths })));
    expect(states.filter(({ state }) => state === "shadowed").map(({ rule }) => rule.path)).toEqual(
      ["/v[12]/"],
    );
  });
});

describe("what is not proven", () => {
  const SNIPPETS = { "allow-snippet-annotations": "true", "annotations-risk-level": "Critical" };
  const renamed = (annotations, options, config, given) =>
    diffSnapshots(
      ...["old", "new"].map((name) =>
        site(route(name, annotations, { service: "cart", ...options }), config, given),
      ),
    );

  it.each([
    ["a backreference", [{ "use-regex": "true" }, pattern("/(a+)/\\1")], /backreference/],
    ["a snippet", [{ "configuration-snippet": "deny all;" }, {}, SNIPPETS], /snippet/],
    ["unseen routes", [{}, {}, {}, { hide: ["HTTPRoute"] }], /HTTPRoute is hidden/],
    ["an unread ConfigMap", [{}, {}, {}, { hide: ["ConfigMap"] }], /was not read/],
  ])("includes a host with %s", (_name, given, reason) => {
    expect(renamed(...given)).toMatchObject({
      verdict: "unproven",
      unproven: [{ host: "shop.test", reason: expect.stringMatching(reason) }],
    });
  });

  it("leaves out a host that the change does not reach", () => {
    const opaque = route("home", { "server-snippet": "return 403;" }, { host: "home.test" });
    const [before, after] = ["a", "b"].map((name) =>
      site([opaque, cart(), app(`other/${name}`)], SNIPPETS),
    );
    expect(diffSnapshots(before, after).verdict).toBe("same");
    expect(diffSnapshots(before, after, { hosts: ["home.test"] }).verdict).toBe("unproven");
  });
});

describe("a migration beside the old routes", () => {
  const old = [cart(SSO), route("home", {}, { host: "home.test" })];
  const copies = ["cart", "home"].map((name) =>
    route(
      `${name}-new`,
      {},
      { className: "traefik", service: name, host: name === "cart" ? "shop.test" : "home.test" },
    ),
  );
  const both = site([old, copies]);
  const named = (product) =>
    runningControllers(both).items.filter((each) => each.product === product);
  const controllers = { before: named("ingress-nginx"), after: named("traefik") };

  it("is compared controller against controller, and says once what any two differ in", () => {
    const { differences, unproven } = diffSnapshots(both, both, { controllers });
    expect(unproven).toEqual([]);
    expect(differences.filter(({ inherent }) => !inherent)).toMatchObject([
      { losesAccess: true, hosts: ["shop.test"] },
    ]);
    expect(differences.filter(({ cause }) => cause.includes("doubled slashes"))).toMatchObject([
      { inherent: true, hosts: ["home.test", "shop.test"] },
    ]);
  });

  it("can be limited to some hosts", () => {
    const { differences } = diffSnapshots(both, both, { controllers, hosts: ["home.test"] });
    expect([...new Set(differences.flatMap(({ hosts }) => hosts))]).toEqual(["home.test"]);
  });

  it("opens a way around the login, though the old controller still answers first", () => {
    expect(diffSnapshots(site(old), both).differences[0]).toMatchObject({
      losesAccess: true,
      after: { controller: expect.stringContaining("Traefik") },
    });
  });
});

describe("under Traefik", () => {
  const using = (spec) => [
    manifest("traefik.io/v1alpha1", "Middleware", "shop/mine", { spec }),
    ingress("shop/cart", {
      host: "shop.test",
      className: "traefik",
      annotations: {
        "traefik.ingress.kubernetes.io/router.middlewares": "shop-mine@kubernetescrd",
      },
    }),
  ];

  it.each([
    [
      { forwardAuth: { address: "http://sso.test/" } },
      { compress: {} },
      /forwardAuth.* no longer applies/,
    ],
    [
      { ipAllowList: { sourceRange: ["10.0.0.0/8"] } },
      { ipAllowList: { sourceRange: ["10.0.0.0/9"] } },
      /to 10.0.0.0.9/,
    ],
    [
      { rateLimit: { average: 5 } },
      { rateLimit: { average: 5, period: "1m" } },
      /5 a second.* to 5 a minute/,
    ],
    [
      { compress: {} },
      { buffering: { maxRequestBodyBytes: 2048 } },
      /request body goes from no set limit to 2 KiB/,
    ],
    [
      { stripPrefix: { prefixes: ["/a"] } },
      { stripPrefix: { prefixes: ["/a", "/deep/in"] } },
      /in place of .deep.in/,
    ],
  ])("sees a Middleware change from %j", (before, after, cause) => {
    expect(causesIn(diff(using(before), using(after)))).toEqual([expect.stringMatching(cause)]);
  });

  it("takes a forwardAuth to the same service as the same login", () => {
    const { differences } = diff(cart(SSO), using({ forwardAuth: { address: SSO["auth-url"] } }));
    expect(differences.filter(({ kind }) => kind === "access")).toEqual([]);
  });

  const ingressRoute = (...routes) =>
    manifest("traefik.io/v1alpha1", "IngressRoute", "shop/all", {
      spec: { routes: routes.map((match) => ({ match, services: [{ name: "cart", port: 80 }] })) },
    });

  it("finds a host that only a pattern names", () => {
    const [before, after] = ["[0-9]+", "[0-9]"].map((digits) =>
      ingressRoute(`HostRegexp(\`^pr-${digits}[.]test$\`)`),
    );
    expect(diff(before, after).differences[0]).toMatchObject({
      url: "http://pr-11.test/",
      breaks: true,
    });
  });

  it("finds a rule that patterns hide between them", () => {
    const routes = ["^/v[12]/", "^/v1/(.*)?", "^/v2/(.*)?"].map(
      (path) => `Host(\`a.test\`) && PathRegexp(\`${path}\`)`,
    );
    const shadowed = listRoutes(site(ingressRoute(...routes))).filter(
      ({ state }) => state === "shadowed",
    );
    expect(shadowed.map(({ rule }) => rule.path)).toEqual(["^/v[12]/"]);
  });
});

it("sees that one member of an ALB group guarded the hosts of the others", () => {
  const member = (name, annotations = {}) =>
    ingress(`shop/${name}`, {
      className: "alb",
      host: `${name}.test`,
      annotations: Object.fromEntries(
        Object.entries({ "group.name": "shared", "target-type": "ip", ...annotations }).map(
          ([key, value]) => [`alb.ingress.kubernetes.io/${key}`, value],
        ),
      ),
    });
  const others = [ingressClass("alb", "ingress.k8s.aws/alb"), member("home")];
  const { differences } = diff(
    [others, member("cart", { "inbound-cidrs": "10.0.0.0/8" })],
    [others, member("cart")],
  );
  expect(differences.map(({ url, losesAccess }) => `${url} ${losesAccess}`)).toEqual([
    "http://cart.test/ true",
    "http://home.test/ true",
  ]);
});
