import { describe, expect, it } from "vitest";
import { app, ingress, ingressClass, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { parseRequest } from "../request";
import { trace } from ".";
import { closeLosersOf } from "./could-match";

const HOST = "shop.example.test";
const rule = (name, options = {}) => [
  app(`shop/${name}`),
  ingress(`shop/${name}`, { host: HOST, ...options }),
];
const ask = (objects, url, headers = {}) =>
  trace(snapshotOf(objects), parseRequest(url.replace(/^\//, `http://${HOST}/`), headers), {
    explain: true,
  });
const reasons = (traced) => closeLosersOf(traced).map(({ reason }) => reason);

const CONTROLLERS = {
  nginx: nginxController(),
  traefik: traefikController(),
  alb: ingressClass("alb", "ingress.k8s.aws/alb"),
  gce: ingressClass("gce", "k8s.io/ingress-gce"),
  other: ingressClass("other", "example.test/other"),
};
const site = (className, paths) => [
  CONTROLLERS[className],
  rule("site", { className, paths, address: "192.0.2.9" }),
];

describe("a rule that lost", () => {
  it.each([
    ["nginx", /^It matches, but .*\/cart of Ingress shop\/site is Exact/],
    ["alb", /^It matches, but .* is tried first/],
    ["gce", /^It matches, but .* comes later/],
    ["other", /^It matches, but .* is Exact/],
  ])("to an Exact one of its path is not said to miss, under %s", (className, reason) => {
    const paths = [{ path: "/cart" }, { path: "/cart", pathType: "Exact" }];
    const traced = ask(site(className, paths), "/cart");
    expect(traced.rule.pathType).toBe("Exact");
    expect(reasons(traced)).toEqual([expect.stringMatching(reason)]);
  });

  it("to a pattern of its own length is told so", () => {
    const annotations = nginx({ "use-regex": "true" });
    const objects = [
      nginxController(),
      rule("a", { path: "/a/.*", annotations }),
      rule("b", { path: "/./b.", pathType: "ImplementationSpecific", annotations }),
    ];
    expect(reasons(ask(objects, "/a/bc"))).toEqual([expect.stringMatching(/is as long and sorts/)]);
  });

  it("to an equal is not said to be shorter", () => {
    expect(reasons(ask(site("other", [{ path: "/a" }, { path: "/a/" }]), "/a/b"))).toEqual([
      expect.stringMatching(/matches as closely/),
    ]);
  });

  it("to Traefik's own redirect is not given a priority to beat", () => {
    const args = ["--entryPoints.web.http.redirections.entryPoint.to=:443"];
    const objects = [traefikController({ args }), rule("a", { className: "traefik" })];
    expect(reasons(ask(objects, "/"))).toEqual(["Entry point web redirects the request first."]);
  });

  it.each(Object.keys(CONTROLLERS))("is shown only if it could have matched, under %s", (name) => {
    const paths = [
      { path: "/" },
      { path: "/cart" },
      { path: "/Cart/items" },
      { path: "/cart/it", pathType: "Exact" },
      { path: "/docs" },
      { path: "/cart/other" },
    ];
    const shown = closeLosersOf(ask(site(name, paths), "/cart/items"));
    expect(shown.map(({ rule: { path } }) => path).sort()).toEqual([
      "/",
      "/Cart/items",
      "/cart/it",
    ]);
  });
});

describe.each([
  ["ingress-nginx", nginxController()],
  [
    "Traefik",
    [
      traefikController({ args: ["--providers.kubernetesingressnginx"] }),
      ingressClass("nginx", "k8s.io/ingress-nginx"),
    ],
  ],
])("a canary under %s", (_name, controller) => {
  const pair = (more = {}) => [
    controller,
    rule("home"),
    rule("next", { annotations: nginx({ canary: "true", "canary-by-header": "X-Next", ...more }) }),
  ];
  const ruleHop = ({ steps }) => steps.findLast(({ hop }) => hop === "rule");

  it("that is not chosen leaves the hop to the primary, and names its header", () => {
    const more = { "canary-by-header-value": "yes", "canary-by-cookie": "beta" };
    expect(ruleHop(ask(pair(more), "/"))).toMatchObject({
      label: `${HOST}/`,
      object: { name: "home" },
      text: expect.stringContaining("send the header X-Next: yes or the cookie beta=always."),
    });
  });

  it("that wins has the hop, and is no loser", () => {
    const traced = ask(pair(), "/", { "X-Next": "always" });
    expect(traced).toMatchObject({ service: "shop/next", losers: [] });
    expect(ruleHop(traced)).toMatchObject({ label: "Canary shop/next", object: { name: "next" } });
  });

  it("that gets a share is no loser either", () => {
    const traced = ask(pair({ "canary-weight": "10" }), "/");
    expect(traced.losers).toEqual([]);
    expect(ruleHop(traced)).toMatchObject({ label: "Primary or canary", state: "unknown" });
  });
});

it("says that a canary with no ready pod gets no requests", () => {
  const annotations = nginx({ canary: "true", "canary-weight": "100" });
  const objects = [
    nginxController(),
    rule("home"),
    app("shop/next", { ready: false }),
    ingress("shop/next", { host: HOST, annotations }),
  ];
  expect(reasons(ask(objects, "/"))).toEqual([expect.stringContaining("gets no requests")]);
});

describe("a URL's port", () => {
  it.each(Object.keys(CONTROLLERS))("does not pass when it is not open, under %s", (name) => {
    const doubts = (url) =>
      ask(site(name, [{}]), url).steps.filter(
        ({ hop, state }) => state !== "ok" && (hop === "address" || hop === "listener"),
      );
    expect(doubts(`http://${HOST}/`)).toEqual([]);
    expect(doubts(`http://${HOST}:8080/`)).toContainEqual(
      expect.objectContaining({ text: expect.stringMatching(/8080|80 and 443/) }),
    );
  });

  it("breaks a request of the other scheme", () => {
    const [address] = ask(site("nginx", [{}]), `http://${HOST}:443/`).steps;
    expect(address).toMatchObject({ state: "broken", text: expect.stringContaining("TLS port") });
  });
});
