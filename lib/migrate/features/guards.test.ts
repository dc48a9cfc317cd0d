import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { restrictionsLost } from "@/lib/routing/guards";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { manifest } from "@/lib/sources/sample/builders";
import { tlsSecret } from "@/tests/support/gateway-objects";
import {
  because,
  clusterWith,
  EVERY_TARGET,
  EXACT,
  migrated,
  planOn,
  served,
  TARGETS,
  WITH_EXTENSIONS,
} from "@/tests/support/conversion";

const OFFICE = { "allowlist-source-range": "10.0.0.0/8, 192.0.2.7, ::1" };
const PASSWORD = { "auth-type": "basic", "auth-secret": "users" };
const users = manifest("v1", "Secret", "shop/users");
const SNIPPETS = {
  config: { "allow-snippet-annotations": "true", "annotations-risk-level": "Critical" },
};

/** The same app answers the open and the guarded path. */
const site = (annotations, path = "/admin") => [
  served("web"),
  served("admin", path, annotations, { service: "web" }),
  users,
];
const kindsAt = (plan, url) => plan.ask(url).guards.map(({ kind }) => kind);

describe.each(WITH_EXTENSIONS)("on %s", (target) => {
  it("carries source ranges over, to their own paths only", () => {
    const plan = migrated(site(OFFICE), target);
    expect(plan.host()).toMatchObject(EXACT);
    expect(kindsAt(plan, "http://shop.test/admin/x")).toEqual(["allowlist"]);
    expect(kindsAt(plan, "http://shop.test/x")).toEqual([]);
  });

  it("carries a password over", () => {
    expect(kindsAt(migrated(site(PASSWORD), target), "http://shop.test/admin")).toEqual([
      "password",
    ]);
  });

  it("keeps every spelling that nginx guards, without being asked", () => {
    const plan = migrated(site({ ...OFFICE, "use-regex": "true" }), target);
    expect(kindsAt(plan, "http://shop.test/ADMINx")).toEqual(["allowlist"]);
  });
});

describe.each(EVERY_TARGET)("what %s cannot guard", (target) => {
  it.each([
    [{ ...OFFICE, ...PASSWORD, satisfy: "any" }, /would lose/],
    [{ "enable-modsecurity": "true" }, /firewall/],
    [{ "configuration-snippet": "deny all;" }, /configuration-snippet/],
    [{ "allowlist-source-range": "office" }, /answers 503/],
  ])("is not served, by its own rule or by another (%j)", (annotations, words) => {
    const plan = migrated(site(annotations), target, { controller: SNIPPETS });
    expect(plan.host()).toMatchObject(because("blocked", words));
    expect(plan.where("http://shop.test/admin/x")).toMatch(/^(418|500|503)$/);
    expect(plan.where("http://shop.test/x")).toBe("shop/web /x");
  });

  it("does not fall to a wildcard, even when only that is chosen", () => {
    const plan = migrated(
      [
        served("all", "/", {}, { host: "*.test", service: "web" }),
        served("admin", "/", { "enable-modsecurity": "true" }, { service: "web" }),
      ],
      target,
      { ingresses: ["all"] },
    );
    expect(plan.host().state).toBe("blocked");
    expect(plan.ask("http://shop.test/").outcome).not.toMatch(/proxy|unknown/);
  });
});

it("emits nothing for a host that is all behind such a guard", () => {
  expect(migrated(served("web", "/", OFFICE), "standard").objects).toEqual([]);
});

it("leaves out the whole host when the guarded path cannot be matched", () => {
  const plan = migrated(site({ ...OFFICE, "use-regex": "true" }, "/admin(?!x)"), "envoy");
  expect(plan.host()).toMatchObject(because("blocked", /whole host/));
  expect(plan.objects).toEqual([]);
});

it("takes back a route that the proof finds open", () => {
  const plan = migrated(site({ ...OFFICE, "use-regex": "true" }), "standard");
  expect(plan.host()).toMatchObject(because("blocked", /without the guard/));
  expect(plan.objects).toEqual([]);
});

it("lets a snippet of headers pass, and names it", () => {
  const snippet = { "configuration-snippet": 'more_set_headers "X-A: b; c";\n' };
  const plan = migrated(served("web", "/", snippet), "envoy", { controller: SNIPPETS });
  expect(plan.host()).toMatchObject(because("differs", /Not carried over.*configuration-snippet/));
});

it("refuses addresses on Envoy Gateway only", () => {
  const denying = site({ "denylist-source-range": "203.0.113.0/24" });
  expect(kindsAt(migrated(denying, "envoy"), "http://shop.test/admin")).toEqual(["denylist"]);
  expect(migrated(denying, "traefik").host().state).toBe("blocked");
});

it("keeps a path closed if Traefik drops its password", () => {
  const plan = migrated(site(PASSWORD), "traefik");
  const after = plan.after.overlay([{ ref: { kind: "Secret", namespace: "shop", name: "users" } }]);
  expect(
    trace(after, parseRequest("http://shop.test/admin"), { via: plan.host().via }).status,
  ).toBe(418);
});

describe("a client certificate", () => {
  const mutual = [
    served("web", "/", { "auth-tls-secret": "shop/ca" }, { tlsSecret: "tls" }),
    tlsSecret("shop/tls", ["shop.test"]),
    manifest("v1", "Secret", "shop/ca"),
  ];
  it.each(["envoy", "traefik"])("is still asked for on %s", (target) => {
    const plan = migrated(mutual, target);
    expect(plan.host()).toMatchObject(EXACT);
    expect(kindsAt(plan, "https://shop.test/")).toEqual(["client-certificate"]);
  });
  it.each(["traefik gateway", "standard"])("blocks the host on %s", (target) => {
    expect(migrated(mutual, target).objects).toEqual([]);
  });
});

it("never serves a guarded URL without its guard", () => {
  const rule = fc.record({
    host: fc.constantFrom("shop.test", "shop.test", "*.test", null),
    path: fc.constantFrom("/", "/a", "/a/", "/a/b", "/ab", "/a(/|$)(.*)", "/(a|b)", "/a(?=/)"),
    regex: fc.constantFrom({}, {}, { "use-regex": "true" }, { "rewrite-target": "/$2" }),
    guard: fc.constantFrom({}, {}, OFFICE, PASSWORD, { "denylist-source-range": "10.0.0.0/8" }),
  });
  const urls = ["shop.test", "x.test", "y.x.test"].flatMap((host) =>
    ["/", "/a", "/A", "/a/", "/a/b", "/ab", "/abc", "/b"].map((path) => `http://${host}${path}`),
  );
  let guarded = 0;
  const holds = (rules, target, exact) => {
    const before = clusterWith([
      users,
      rules.map(({ host, path, regex, guard }, index) =>
        served(`r${index}`, path, { ...regex, ...guard }, { host, service: "web" }),
      ),
    ]);
    const plan = planOn(before, { ...TARGETS[target], exact });
    for (const url of urls) {
      const [was, is] = [trace(before, parseRequest(url)), plan.ask(url)];
      if (was.guards.length === 0 || is.outcome !== "proxy") continue;
      guarded++;
      expect(restrictionsLost(was.guards, is.guards), url).toEqual([]);
    }
  };
  fc.assert(
    fc.property(
      fc.array(rule, { minLength: 2, maxLength: 4 }),
      fc.constantFrom(...EVERY_TARGET),
      fc.boolean(),
      holds,
    ),
    { numRuns: 60 },
  );
  expect(guarded).toBeGreaterThan(30);
});
