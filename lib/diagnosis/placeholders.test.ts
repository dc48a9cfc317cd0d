import fc from "fast-check";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { review } from "@/lib/admission/review";
import { CHECKS } from "@/lib/checks";
import { hostsOf } from "@/lib/route-kinds";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { mayBecome } from "@/lib/snapshot/placeholders";
import { readManifests } from "@/lib/sources/files/manifests";
import { app, ingress, nginx } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { alarms, NOW, snapshotOf, unstored, without } from "@/tests/support/checks";
import { diagnose } from "./diagnose";
import { ALSO_RESTS_ON, CHECKS_OF_KEYS } from "./placeholders";

const written = (...manifests) => without(manifests, "EndpointSlice", "Pod").map(unstored);
const read = (manifests) => readManifests([{ name: "files", text: JSON.stringify(manifests) }]);
const complete = (manifests) =>
  new BaseSnapshot(read([...written(nginxController()), ...manifests]).objects, { now: NOW });
const site = (options) => written(app("shop/cart"), ingress("shop/cart", options));
const annotated = (annotations) => site({ annotations: nginx(annotations) });
const traced = (manifests, url = "http://cart.example.test/") =>
  trace(complete(manifests), parseRequest(url));

function fieldsOf(value, path = []) {
  if (value === undefined) return [];
  if (typeof value !== "object") return [path];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, [...path, key]));
}

it("raises no alarm and traces no failure, whichever value of a healthy site is a placeholder", () => {
  const healthy = JSON.parse(
    JSON.stringify(
      site({
        path: "/cart(/|$)(.*)",
        pathType: "ImplementationSpecific",
        annotations: nginx({
          "use-regex": "true",
          "rewrite-target": "/$2",
          "auth-url": "https://auth.example.test/check",
          "whitelist-source-range": "192.0.2.0/24",
          "proxy-body-size": "8m",
          "backend-protocol": "HTTP",
        }),
      }),
    ),
  );
  expect(alarms(diagnose(complete(healthy)).findings)).toEqual([]);
  for (const path of fieldsOf(healthy).filter((each) => each.length > 2)) {
    const manifests = structuredClone(healthy);
    path.slice(0, -1).reduce((parent, key) => parent[key], manifests)[path.at(-1)] = "${VALUE}";
    expect.soft(alarms(diagnose(complete(manifests)).findings), path.join(".")).toEqual([]);
    const { outcome } = traced(manifests, "http://cart.example.test/cart/a");
    expect.soft(outcome, path.join(".")).toMatch(/proxy|unknown/);
  }
});

it.each([
  ["a missing Service", site({ host: "cart.${DOMAIN}", service: "basket" }), "service-missing"],
  ["a misspelt key", annotated({ "proxy-body-sise": "${SIZE}" }), "annotation-misspelt"],
  ["one of nginx's own variables", annotated({ "proxy-body-size": "${host}" }), "invalid-value"],
  [
    "one route written twice",
    [
      ...site({ host: "cart.${DOMAIN}" }),
      ...written(app("shop/copy"), ingress("shop/copy", { host: "cart.${DOMAIN}" })),
    ],
    "route-duplicate",
  ],
])("still finds %s", (_name, manifests, check) => {
  expect(alarms(diagnose(complete(manifests)).findings)).toEqual([expect.stringContaining(check)]);
});

const flagged = (name) => (deployment) => {
  const [container] = deployment.spec.template.spec.containers;
  container.args = container.args?.map((flag) =>
    flag.includes(name) ? flag.replace(/=.*/, "=${V}") : flag,
  );
};

it.each([
  ["healthy-traefik-redirect-pair", "Middleware", "metadata.name"],
  ["healthy-traefik-redirect-pair", "Middleware", "metadata.namespace"],
  ["healthy-traefik-redirect-pair", "Deployment", flagged("websecure.http.tls=")],
  ["gateway-backend-port-wrong", "Deployment", flagged("web.address=")],
  ["ingressroute-middleware-in-other-namespace", "Deployment", flagged("allowCrossNamespace=")],
  ["healthy-selectorless-service", "EndpointSlice", "ports.0.name"],
  ["healthy-selectorless-service", "EndpointSlice", "metadata.namespace"],
  ["healthy-external-name-backend", "Service", "spec.type"],
  ["loop-behind-tcp-balancer", "ConfigMap", "data.use-proxy-protocol"],
  ["gateway-backend-grant-missing", "ReferenceGrant", "spec.from.0.namespace"],
  ["gateway-backend-grant-missing", "HTTPRoute", "metadata.namespace"],
  ["gateway-backend-grant-missing", "HTTPRoute", "spec.rules.0.backendRefs.0.port"],
  ["gateway-traefik-listener-port", "Gateway", "spec.listeners.1.hostname"],
])("breaks nothing in %s by a placeholder in a %s (%#)", (name, kind, where) => {
  const manifests = parseAllDocuments(
    readFileSync(`tests/cases/faults/${name}/fixed.yaml`, "utf8"),
  ).map((document) => document.toJS());
  const snapshotFrom = (all) => new BaseSnapshot(read(all).objects, { now: NOW });
  const changed = structuredClone(manifests).map((each) => {
    const isOther = each.kind === "Service" && each.spec.type !== "ExternalName";
    if (each.kind !== kind || isOther) return each;
    if (typeof where === "function") where(each);
    else {
      const path = where.split(".");
      path.slice(0, -1).reduce((parent, key) => parent[key], each)[path.at(-1)] = "${V}";
    }
    return unstored(each);
  });
  const [before, after] = [manifests, changed].map(snapshotFrom);
  expect(alarms(diagnose(after).findings)).toEqual([]);
  const [host] = allRoutes(before).items.flatMap(hostsOf);
  for (const scheme of ["http", "https"]) {
    const [was, is] = [before, after].map(
      (each) => trace(each, parseRequest(`${scheme}://${host}/`)).outcome,
    );
    if (was !== "not-found") expect([was, "unknown"]).toContain(is);
  }
});

it("mirrors hand-written Endpoints whose port is a placeholder", () => {
  const metadata = { namespace: "shop", name: "cart" };
  const subsets = [{ addresses: [{ ip: "${NAS}" }], ports: [{ port: "${PORT}" }] }];
  const manifests = [
    ...written(ingress("shop/cart")),
    { apiVersion: "v1", kind: "Service", metadata, spec: { ports: [{ port: 80 }] } },
    { apiVersion: "v1", kind: "Endpoints", metadata, subsets },
  ];
  expect(traced(manifests).outcome).toBe("proxy");
});

it("is a fault in a cluster, and not in a change to one", async () => {
  const annotations = nginx({ "whitelist-source-range": "${LAN}" });
  const cluster = (options) =>
    snapshotOf([nginxController(), app("shop/cart"), ingress("shop/cart", options)]);
  expect(alarms(diagnose(cluster({ annotations })).findings)).toHaveLength(1);

  const change = read(written(ingress("shop/cart", { annotations })));
  const { findings, routeChanges, notChecked } = await review(cluster({}), change);
  expect(alarms(findings)).toEqual([]);
  expect(routeChanges).toEqual([]);
  expect(notChecked.map(({ reason }) => reason)).toContain(
    "The value of whitelist-source-range: it holds a placeholder.",
  );
});

it("traces as unknown only what a placeholder could decide", () => {
  const manifests = site({ host: "cart.${DOMAIN}" });
  expect(traced(manifests)).toMatchObject({ outcome: "unknown" });
  expect(traced(manifests, "http://blog.example.test/").outcome).toBe("not-found");
  expect(traced(annotated({ "rewrite-target": "/${BASE}" })).outcome).toBe("unknown");

  const guarded = traced(annotated({ "whitelist-source-range": "${LAN:=192.0.2.0/24}" }));
  expect(guarded.outcome).toBe("proxy");
  expect(guarded.caveats.join()).toContain("${LAN}");
});

it("matches a text to whatever it was substituted from", () => {
  const part = fc.stringMatching(/^[ab.]{0,4}$/);
  fc.assert(
    fc.property(fc.array(fc.tuple(part, part)), part, (pairs, end) => {
      const template = pairs.map(([literal]) => `${literal}\${X}`).join("") + end;
      const text = pairs.flat().join("") + end;
      expect(mayBecome(template, text)).toBe(true);
      expect(mayBecome(`${template}c`, text)).toBe(false);
    }),
  );
});

it("names only checks that exist", () => {
  expect(CHECKS.map(({ id }) => id)).toEqual(
    expect.arrayContaining([...CHECKS_OF_KEYS, ...Object.keys(ALSO_RESTS_ON)]),
  );
});
