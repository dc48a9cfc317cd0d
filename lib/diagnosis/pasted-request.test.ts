import { describe, expect, it } from "vitest";
import { captureReport } from "@/lib/report/capture";
import { toMarkdown } from "@/lib/report/markdown";
import { openReport } from "@/lib/report/open";
import { listRoutes } from "@/lib/routing/table";
import { leadingTrace } from "@/lib/routing/trace/broken";
import { searchView } from "@/lib/server/views/search";
import { app, ingress, ingressClass, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { diagnosePaste } from "./pasted-request";
import { listFindings } from "./select";

const rule = (name, host, options = {}) => [
  app(`shop/${name}`),
  ingress(`shop/${name}`, { host, ...options }),
];
const canary = (annotations) => ({ annotations: nginx({ canary: "true", ...annotations }) });
const cluster = snapshotOf([
  nginxController(),
  traefikController(),
  rule("secure", "secure.test", {
    className: "traefik",
    annotations: { "traefik.ingress.kubernetes.io/router.entrypoints": "websecure" },
  }),
  rule("home", "shop.test", {
    annotations: nginx({ "server-alias": "store.test", "from-to-www-redirect": "true" }),
  }),
  rule("next", "shop.test", canary({ "canary-by-cookie": "beta" })),
  rule("cart", "shop.test", {
    path: "/cart",
    port: 81,
    annotations: nginx({ "force-ssl-redirect": "true" }),
  }),
  rule("api", "shop.test", { path: "/api" }),
  rule("api-next", "shop.test", {
    path: "/api",
    ...canary({ "canary-by-header": "X-Api-Key", "canary-by-header-value": "S3CRET" }),
  }),
  rule("tenants", "*.apps.test"),
]);
const traced = (url, sent = {}) => diagnosePaste(cluster, { url, ...sent }).trace;
const source = { name: "test", status: () => ({ connection: "live" }) };

describe("a URL with no scheme", () => {
  it("is shown over HTTPS when only that is routed, in a report too", () => {
    expect(traced("secure.test/a")).toMatchObject({
      url: "https://secure.test/a",
      scheme: "https",
      service: "shop/secure",
      otherScheme: { url: "http://secure.test/a", status: 404 },
    });
    expect(captureReport(cluster, source, { url: "secure.test/a" }).scope.url).toBe(
      "https://secure.test/a",
    );
  });

  it.each(["shop.test/a", "shop.test/cart", "nowhere.test"])("%s keeps HTTP's answer", (url) => {
    const { scheme, otherScheme, ...rest } = traced(url);
    expect(rest).toEqual({ ...traced(`http://${url}`), url });
    expect([scheme, otherScheme.url]).toEqual(["http", `https://${url}`]);
  });

  it.each(["shop.test:80", "shop.test:443"])("%s is told by its port", (url) => {
    expect(traced(url)).toMatchObject({ outcome: "proxy" });
    expect(traced(url).otherScheme).toBeUndefined();
  });
});

it("leads with what breaks behind a redirect, and names its finding", () => {
  const { trace, findings } = diagnosePaste(cluster, { url: "http://shop.test/cart" });
  const { url, status, brokenBy } = leadingTrace(trace);
  expect([trace.status, url, status]).toEqual([308, "https://shop.test/cart", 503]);
  expect(findings.find(({ id }) => id === brokenBy).check).toBe("backend-port-missing");
  expect(trace.brokenBy).toBeUndefined();
  const report = openReport(captureReport(cluster, source, { url: trace.url }));
  expect(toMarkdown(report)).toMatch(/^## .* → 503 unavailable.*after 1 redirect$/m);
});

describe("a value that was left out of a curl command", () => {
  const sent = "-H 'X-Api-Key: S3CRET' -b 'sid=S3CRET; beta=always'";

  it("changes nothing where no route tests it", () => {
    expect(traced(`curl http://shop.test/ ${sent}`).service).toBe("shop/next");
  });

  it("makes the answer unknown where one does", () => {
    const answer = traced(`curl http://shop.test/api ${sent}`);
    expect(answer).toMatchObject({
      outcome: "unknown",
      caveats: [expect.stringMatching(/tests the header X-Api-Key/i)],
    });
    const headers = ["X-Api-Key: S3CRET"];
    expect(traced(`curl http://shop.test/api ${sent}`, { headers }).service).toBe("shop/api-next");
  });

  it("changes nothing under Traefik, which reads a canary's cookie with a pattern", () => {
    const snapshot = snapshotOf([
      traefikController({ args: ["--providers.kubernetesingressnginx"] }),
      ingressClass("nginx", "k8s.io/ingress-nginx"),
      rule("home", "shop.test"),
      rule("next", "shop.test", canary({ "canary-by-cookie": "beta" })),
    ]);
    const url = `curl http://shop.test/ ${sent}`;
    expect(diagnosePaste(snapshot, { url }).trace.service).toBe("shop/next");
  });

  it("keeps the answer unknown in a report", () => {
    const report = captureReport(cluster, source, { url: `curl http://shop.test/api ${sent}` });
    expect(report.scope.headers).toEqual(["x-api-key: REDACTED"]);
    expect(openReport(report).trace.outcome).toBe("unknown");
  });

  it("is in no report", () => {
    const url = "curl -u me:HUNTER2 'https://secure.test/?token=HUNTER2' -X PUT -b sid=HUNTER2";
    const report = captureReport(cluster, source, { url });
    expect(report.scope).toMatchObject({ url: "https://secure.test/?hidden", method: "PUT" });
    expect(JSON.stringify(report)).not.toContain("HUNTER2");
  });
});

describe("a search for a URL", () => {
  const SHOP = ["api", "api-next", "cart", "home", "next"];

  it.each([
    ["https://shop.test/cart/items?id=7", ["cart", "home", "next"]],
    ["<https://SHOP.test:443>", SHOP],
    ["curl -I https://a.apps.test/x", ["tenants"]],
    ["a.apps.test", ["tenants"]],
    ["a.b.apps.test", []],
    ["store.test", SHOP],
    ["https://store.test/cart", ["cart", "home", "next"]],
    ["www.shop.test/cart", ["cart", "home", "next"]],
    ["https://nowhere.test/", []],
    ["tenants", ["tenants"]],
  ])("%s finds its routes", (q, names) => {
    expect(
      listRoutes(cluster, { q })
        .map(({ rule }) => rule.source.name)
        .sort(),
    ).toEqual(names);
  });

  it("finds the findings on its way, and no other path's", () => {
    const checks = (q) => listFindings(cluster, { q }).findings.map(({ check }) => check);
    expect(checks("store.test/cart/items?id=7")).toContain("backend-port-missing");
    expect(checks("https://store.test")).toContain("backend-port-missing");
    expect(checks("https://store.test/api")).not.toContain("backend-port-missing");
  });

  it("finds its hosts and objects for the palette", () => {
    expect(searchView(cluster, { q: "https://a.apps.test/x" }, [])).toMatchObject({
      hosts: ["*.apps.test"],
      objects: [
        { kind: "Ingress", name: "tenants" },
        { kind: "Service", name: "tenants" },
      ],
    });
    expect(searchView(cluster, { q: "https://a.apps.test/x", namespace: "ml" }, [])).toEqual({
      hosts: [],
      objects: [],
      findings: [],
    });
  });
});
