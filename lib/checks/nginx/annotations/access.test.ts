import { describe, expect, it } from "vitest";
import { compareSnapshots } from "@/lib/diagnosis/compare";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { compareControllers } from "@/lib/diagnosis/migration";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { updateTo } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { app, ingress, manifest, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { checkNamed, undeclaredReads } from "@/tests/support/blind-spots";
import { alarms, snapshotOf, testCheck } from "@/tests/support/checks";

const SSO = { "auth-url": "http://sso.test/" };
const MTLS = { "auth-tls-secret": "shop/ca" };
const GLOBAL = { config: { "global-auth-url": "http://sso.test/" } };
const LOGIN = { "traefik.ingress.kubernetes.io/router.middlewares": "shop-login@kubernetescrd" };
const MIDDLEWARE = manifest("traefik.io/v1alpha1", "Middleware", "shop/login", {
  spec: { forwardAuth: { address: "http://sso.test/" } },
});
const WITHOUT_CONTROLLER = { hide: ["Deployment", "DaemonSet", "StatefulSet", "ConfigMap"] };

const site = (annotations, controller = {}, rule = {}) => [
  nginxController(controller),
  app("shop/cart"),
  manifest("v1", "Secret", "shop/ca"),
  ingress("shop/cart", { annotations: nginx(annotations), ...rule }),
];
const younger = (annotations, rule = {}) => [
  app("shop/next"),
  ingress("shop/next", {
    host: "cart.example.test",
    created: "2026-02-01T00:00:00Z",
    annotations: nginx(annotations),
    ...rule,
  }),
];

testCheck("annotation-invalid-value", {
  partial: true,
  healthy: {
    "a variable that only validation refuses": site(
      { ...SSO, "auth-request-redirect": "$uri" },
      { version: "1.11.5" },
    ),
  },
  faulty: {
    "a value that drops the login": {
      objects: site({ ...SSO, "auth-always-set-cookie": "yes" }),
      says: /^error: .*skips the login.*open to anyone who can reach/,
      fixes: ['Set it to "true"'],
      safe: false,
    },
    "one that leaves only the controller's login": {
      objects: site({ ...SSO, "auth-request-redirect": "$uri" }, GLOBAL),
      says: /^error: .*anyone who passes global-auth-url/,
    },
    "one that drops the login on an assumed release": {
      objects: site({ ...SSO, "auth-request-redirect": "$uri" }),
      ...WITHOUT_CONTROLLER,
      says: /^warning: .*skips the login.*is assumed/,
    },
    "a method in lower case": {
      objects: site({ ...SSO, "auth-method": "get" }),
      says: /^error: .*503/,
      fixes: ['Set it to "GET"'],
    },
    "a password check with no Secret": {
      objects: site({ "auth-type": "basic" }),
      says: /^error: .*no auth-secret.*503/,
    },
    "an origin with a slash": {
      objects: site({ "enable-cors": "true", "cors-allow-origin": "https://a.test/" }),
      says: /^error: .*every origin/,
      fixes: ['Set it to "https://a.test"'],
    },
  },
});

testCheck("annotation-too-new", {
  healthy: {
    "a release that has it": site({ "allowlist-source-range": "10.0.0.0/8" }, { version: "1.9.6" }),
  },
  faulty: {
    "an allowlist": {
      objects: site({ "allowlist-source-range": "10.0.0.0/8" }, { version: "1.8.1" }),
      says: /^error: .*not in force.*whitelist-source-range/,
      safe: false,
    },
    "one that guards nothing": {
      objects: site({ "relative-redirects": "true" }, { version: "1.12.1" }),
      says: /^warning: .*1\.13\.0/,
    },
  },
});

testCheck("access-restriction-ignored", {
  healthy: {
    "a sign-in page for the controller's login": site(
      { "auth-signin": "https://sso.test/" },
      GLOBAL,
    ),
    "a canary that repeats its primary's login": [site(SSO), younger({ ...SSO, canary: "true" })],
    "a CA that another Ingress of the host sets": [
      site(MTLS),
      younger({ "auth-tls-verify-client": "on" }, { path: "/b" }),
    ],
  },
  notChecked: {
    "a sign-in page under unread settings": {
      objects: site({ "auth-signin": "https://sso.test/" }),
      hide: ["ConfigMap"],
    },
  },
  faulty: {
    "a Secret with no auth-type": {
      objects: site({ "auth-secret": "ca" }),
      says: /^error: .*without auth-type/,
    },
    "an address filter under passthrough": {
      objects: site(
        { "ssl-passthrough": "true", "whitelist-source-range": "10.0.0.0/8" },
        { args: ["--enable-ssl-passthrough"] },
      ),
      says: /^error: .*unopened/,
    },
    "a login on the canary alone": {
      objects: [site({}), younger({ ...SSO, canary: "true" })],
      says: /^error: .*only as its primary/,
    },
    "a name test behind an older Ingress's CA": {
      objects: [site(MTLS), younger({ ...MTLS, "auth-tls-match-cn": "CN=admin" }, { path: "/b" })],
      says: /^error: .*older Ingress shop\/cart/,
    },
  },
});

testCheck("controller-global-auth-invalid", {
  healthy: { "a full URL": site({}, GLOBAL) },
  faulty: {
    "one with no scheme": {
      objects: site({}, { config: { "global-auth-url": "sso.test/verify" } }),
      says: /^error: .*not in force/,
    },
  },
});

describe("a restriction that is not read", () => {
  const findingsOf = (objects) =>
    diagnose(snapshotOf(objects))
      .findings.filter(({ severity }) => severity !== "info")
      .map(({ severity, check }) => `${severity} ${check}`);

  it.each([
    ["annotation-misspelt", site({ "auth-typ": "basic", "auth-secret": "ca" })],
    [
      "annotation-old-prefix",
      site({}, {}, { annotations: { "ingress.kubernetes.io/auth-url": "http://sso.test/" } }),
    ],
    ["annotation-refused", site({ "configuration-snippet": "deny all;" }, { version: "1.11.5" })],
    ["annotation-other-controller", [site({}, {}, { annotations: LOGIN }), MIDDLEWARE]],
  ])("is an error of %s", (check, objects) => {
    expect(findingsOf(objects)).toEqual([`error ${check}`]);
  });

  it("is no error where a Middleware does the job", () => {
    const annotations = { ...nginx(SSO), ...LOGIN };
    const objects = [
      traefikController(),
      app("shop/cart"),
      MIDDLEWARE,
      ingress("shop/cart", { annotations, className: "traefik" }),
    ];
    expect(findingsOf(objects)).toEqual(["warning annotation-other-controller"]);
  });
});

describe("access-restriction-lost", () => {
  const introducedByMove = (objects, annotations = {}) => {
    const before = snapshotOf([objects, traefikController(), MIDDLEWARE]);
    const moved = ingestTrusted(ingress("shop/cart", { className: "traefik", annotations }));
    return compareSnapshots(before, before.overlay([updateTo(moved)])).introduces.map(
      ({ severity, check }) => `${severity} ${check}`,
    );
  };

  it("finds the controller's login and the host's certificate check", () => {
    expect(introducedByMove(site({}, GLOBAL))).toEqual(["error access-restriction-lost"]);
    const host = [site({}), younger(MTLS, { path: "/b" })];
    expect(introducedByMove(host)).toContain("error access-restriction-lost");
  });

  it("finds a login whose annotation goes with the move, and names one that stays only once", () => {
    expect(introducedByMove(site(SSO))).toEqual(["error access-restriction-lost"]);
    expect(introducedByMove(site(SSO), nginx(SSO))).toEqual(["error annotation-other-controller"]);
  });

  it("declares the kinds that it reads", () => {
    const others = [site({}, GLOBAL), traefikController(), MIDDLEWARE];
    const after = () =>
      snapshotOf([others, ingress("shop/cart", { className: "traefik", annotations: LOGIN })]);
    const check = checkNamed("access-restriction-lost");
    expect(undeclaredReads(check, [after], snapshotOf(others))).toEqual([]);
    expect(undeclaredReads({ ...check, reads: [] }, [after], snapshotOf(others))).toContain(
      "Middleware",
    );
  });

  it("leaves alone an Ingress that opted out, or that gets a Middleware", () => {
    expect(introducedByMove(site({ "enable-global-auth": "false" }, GLOBAL))).toEqual([]);
    expect(introducedByMove(site({}, GLOBAL), LOGIN)).toEqual([]);
  });

  it("finds it also while the Service is missing", () => {
    const objects = [nginxController(GLOBAL), ingress("shop/cart")];
    expect(introducedByMove(objects)).toContain("error access-restriction-lost");
  });

  it("is listed by the comparison with Traefik", () => {
    const snapshot = snapshotOf(site({ "whitelist-source-range": "10.0.0.0/8" }, GLOBAL));
    const lost = (provider) =>
      compareControllers(snapshot, provider).lostRestrictions.map(
        ({ severity, setting }) => `${severity} ${setting}`,
      );
    expect(lost("nginx")).toEqual(["error global-auth-url"]);
    expect(lost("ingress")).toEqual(["error whitelist-source-range", "error global-auth-url"]);
  });
});

describe("a trace's guards", () => {
  const caveatsOf = (objects, url) =>
    trace(snapshotOf(objects), parseRequest(url), { brief: true }).caveats.join(" ");

  it("include the client certificate that another Ingress of the host asks for, over HTTPS", () => {
    const host = [site({}), younger(MTLS, { path: "/b" })];
    expect(caveatsOf(host, "https://cart.example.test/")).toMatch(
      /caller: .*auth-tls-secret of Ingress shop\/next/,
    );
    expect(caveatsOf(host, "http://cart.example.test/")).toBe(
      "auth-tls-secret asks for a client certificate only over HTTPS.",
    );
  });

  it("include the controller's login, unless the Ingress or the path is exempt", () => {
    const url = "http://cart.example.test/.well-known/acme-challenge/a";
    expect(caveatsOf(site({}, GLOBAL), url)).toContain("global-auth-url");
    expect(caveatsOf(site({ "enable-global-auth": "false" }, GLOBAL), url)).toBe("");
    expect(caveatsOf(site({}, GLOBAL, { path: "/.well-known/acme-challenge" }), url)).toBe("");
  });
});

describe("under an assumed controller", () => {
  const argo = [
    nginxController(),
    app("argocd/argocd-server", { container: { command: ["/usr/local/bin/argocd-server"] } }),
    ingress("argocd/argocd-server", { annotations: nginx({ "ssl-passthrough": "true" }) }),
  ];

  it("passthrough to Argo CD is not checked, and is an error once the flags are seen", () => {
    const { findings, notChecked } = diagnose(snapshotOf(argo, WITHOUT_CONTROLLER));
    expect(alarms(findings)).toEqual([]);
    expect(notChecked.map(({ reason }) => reason).join()).toContain("--enable-ssl-passthrough");
    expect(alarms(diagnose(snapshotOf(argo)).findings).join()).toContain("argocd-redirect-loop");
  });

  it.each([
    ["nginx-reload-blocked", site({ "rewrite-target": "/$tenant" })],
    ["path-regex-literal", site({ "rewrite-target": "/$1?a=b" }, {}, { path: "/a/(.*)" })],
    ["annotation-reference-broken", site({ "auth-type": "basic", "auth-secret": "other/ca" })],
  ])("%s is not checked", (check, objects) => {
    const { findings, notChecked } = diagnose(snapshotOf(objects, WITHOUT_CONTROLLER));
    expect(alarms(findings.filter(({ severity }) => severity === "error"))).toEqual([]);
    expect(notChecked.filter(({ count }) => count > 0).map((gap) => gap.check)).toContain(check);
  });
});

describe("a redirect loop", () => {
  it.each([
    [
      "a www twin",
      { "from-to-www-redirect": "true", "permanent-redirect": "http://www.cart.example.test/" },
    ],
    [
      "an alias",
      { "server-alias": "shop.example.test", "permanent-redirect": "http://shop.example.test/" },
    ],
  ])("is found through %s", (_name, annotations) => {
    expect(alarms(diagnose(snapshotOf(site(annotations))).findings)).toEqual([
      expect.stringMatching(/^redirect-loop/),
    ]);
  });
});

const ANY = { ...SSO, satisfy: "any" };

testCheck("access-restriction-ignored", {
  partial: true,
  healthy: {
    "a login or an office address": site({ ...ANY, "allowlist-source-range": "192.0.2.0/24" }),
    "a CA on a canary, which guards the host": [
      site({}),
      younger({ ...MTLS, canary: "true" }),
      manifest("v1", "Secret", "shop/ca"),
    ],
  },
  faulty: {
    "a login or any address": {
      objects: site({ ...ANY, "allowlist-source-range": "0.0.0.0/0" }),
      says: /auth-url.*holds every one/,
    },
    "refused addresses that a login overrides": {
      objects: site({ ...ANY, "denylist-source-range": "192.0.2.0/24" }),
      says: /denylist-source-range.*from a refused address too/,
    },
  },
});

testCheck("annotation-invalid-value", {
  partial: true,
  healthy: {
    "a cache key for each credential": site({ ...SSO, "auth-cache-key": "$http_authorization" }),
    "busy buffers that the ConfigMap has room for": site(
      { "proxy-busy-buffers-size": "16k" },
      { config: { "proxy-buffers-number": "8" } },
    ),
    "a variable that a snippet may define": site(
      { "upstream-vhost": "$tenant" },
      { config: { "allow-snippet-annotations": "true" } },
    ),
  },
  faulty: {
    "one cache key for all": {
      objects: site({ ...SSO, "auth-cache-key": "login" }),
      says: /^error: .*so is everyone/,
    },
    "a timeout of 0": {
      objects: site({ "proxy-read-timeout": "0" }),
      says: /^error: .*504/,
      fixes: [],
    },
    "too few buffers": {
      objects: site({ "proxy-buffers-number": "2" }),
      says: /^error: .*refuses the whole configuration/,
      fixes: [],
    },
  },
});
