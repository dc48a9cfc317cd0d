import fc from "fast-check";
import { createPatch } from "rfc6902";
import { expect, it } from "vitest";
import { CHECKS } from "@/lib/checks";
import { fitChange } from "@/lib/repair/write/writes";
import { exampleUrls } from "@/lib/routing/examples";
import { parseRequest } from "@/lib/routing/request";
import { rulesOf } from "@/lib/route-kinds";
import { listRoutes } from "@/lib/routing/table";
import { BESIDE_THE_ROUTE, sameAnswer } from "@/lib/routing/same-answer";
import { trace } from "@/lib/routing/trace";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { manifestOf, patched, updateTo } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { keyOf, refKey, refOf } from "@/lib/snapshot/refs";
import { listAll, objectAt } from "@/lib/snapshot/snapshot";
import { sampleObjects } from "@/lib/sources/sample";
import { app, ingress, ingressClass, manifest, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { kubeRayOperator } from "@/lib/sources/sample/operators";
import { expectSoundFixes, NOW } from "@/tests/support/checks";
import { undo } from "@/tests/support/undo";
import { compareSnapshots } from "./compare";
import { diagnose } from "./diagnose";

const pick = fc.constantFrom;
const read = (manifests) => manifests.flat().map((each) => ingestTrusted(each));
const START = read([sampleObjects(), app("shop/a"), app("shop/b")]);
const APPS = ["a", "b", "cart", "cartt"];

const ingresses = fc
  .record({
    id: pick("shop/one", "shop/two", "shop/three", "shop/cart"),
    className: pick("nginx", "nginx", "nginx", "traefik", "gone", null),
    host: pick("x.example.test", "x.example.test", "shop.example.test", "*.example.test", null),
    paths: fc.array(
      fc.record({
        path: pick("/", "/a", "/a/", "/b", "/a/(.*)", "/a(/|$)(.*)", "/v[0-9]+", "/a/*", "/bad("),
        pathType: pick("Prefix", "Exact", "ImplementationSpecific"),
        service: pick(...APPS),
        port: pick(80, 80, 81, "http"),
      }),
      { minLength: 1, maxLength: 2 },
    ),
    tlsSecret: pick(undefined, undefined, "tls"),
    created: pick("2026-01-01T00:00:00Z", "2026-03-01T00:00:00Z"),
    annotations: pick(
      undefined,
      nginx({ "rewrite-target": "/$2" }),
      nginx({ "rewrite-target": "/" }),
      nginx({ "use-regx": "true" }),
      nginx({ canary: "true", "canary-weight": "100" }),
      nginx({ "server-alias": "alias.example.test", "proxy-read-timeout": "60s" }),
      nginx({ "permanent-redirect": "http://x.example.test/a" }),
      { "kubernetes.io/ingress.class": "nginx" },
    ),
  })
  .map(({ id, ...options }) => [ingress(id, options)]);

const others = fc.oneof(
  fc
    .record({ name: pick(...APPS), ready: fc.boolean(), label: pick("a", "b") })
    .map(({ name, ready, label }) =>
      app(`shop/${name}`, { ready, service: { selector: { app: label } } }),
    ),
  pick(
    traefikController(),
    nginxController({ args: ["--watch-ingress-without-class"] }),
    kubeRayOperator("1.7.0"),
    [ingressClass("nginx", "k8s.io/ingress-nginx", true)],
    [manifest("v1", "Secret", "shop/tls")],
    [
      manifest("v1", "ConfigMap", "kube-system/rke2-ingress-nginx-controller", {
        data: { "force-ssl-redirect": "true" },
      }),
    ],
  ),
);

const step = fc.oneof(
  { weight: 5, arbitrary: ingresses.map((written) => read(written).map(updateTo)) },
  { weight: 2, arbitrary: others.map((written) => read(written).map(updateTo)) },
  { weight: 2, arbitrary: pick(...START).map((object) => [{ ref: refOf(object) }]) },
);
const steps = fc.array(step, { minLength: 1, maxLength: 6 });

function fresh(updates) {
  const objects = new Map(START.map((object) => [keyOf(object), object]));
  for (const { ref, object } of updates) {
    if (object) objects.set(refKey(ref), object);
    else objects.delete(refKey(ref));
  }
  return new BaseSnapshot([...objects.values()].reverse(), { now: NOW, tracking: false });
}

const resultOf = (snapshot) => ({ ...diagnose(snapshot), routes: listRoutes(snapshot) });

it("diagnoses after each update, and through an overlay, exactly as a full run does", () => {
  fc.assert(
    fc.property(steps, (batches) => {
      const live = new BaseSnapshot(START, { now: NOW });
      resultOf(live);
      batches.forEach((batch, position) => {
        const full = resultOf(fresh(batches.slice(0, position + 1).flat()));
        expect(resultOf(live.overlay(batch))).toEqual(full);
        live.update(batch);
        expect(resultOf(live)).toEqual(full);
      });
    }),
    { numRuns: 30, endOnFailure: true },
  );
});

const loneIngresses = fc
  .record({
    paths: fc.array(
      fc.record({
        path: pick(
          "/",
          "/a",
          "/a/",
          "/A",
          "/ab",
          "/a/b",
          "/b",
          "/a(/|$)(.*)",
          "/.*",
          "/[ab]+",
          "/x|/b",
          "/bad(",
          "",
        ),
        pathType: pick("Prefix", "Exact", "ImplementationSpecific"),
        service: pick("a", "b"),
      }),
      { minLength: 1, maxLength: 3 },
    ),
    annotations: fc
      .uniqueArray(
        pick(
          ["use-regex", "true"],
          ["rewrite-target", "/$2"],
          ["rewrite-target", "/a"],
          ["rewrite-target", "/$nosuch"],
          ["canary-weight", "10"],
          ["secure-backends", "true"],
          ["proxy-body-size", "lots"],
          ["auth-tls-secret", "gone"],
        ),
        { maxLength: 2 },
      )
      .map((pairs) => nginx(Object.fromEntries(pairs))),
  })
  .map((options) =>
    read([nginxController(), app("shop/a"), app("shop/b"), ingress("shop/lone", options)]),
  );

const NEVER_GENERATED = read([
  nginxController(),
  ingress("shop/addressed", { address: "192.0.2.1" }),
  manifest("traefik.io/v1alpha1", "IngressRoute", "shop/lone", {
    spec: { routes: [{ match: "Host('a.test')", services: [{ name: "a", namespace: "other" }] }] },
  }),
]);

it("skips no check that had something to say", () => {
  const skipped = new Set();
  const snapshots = fc.oneof(
    { weight: 1, arbitrary: steps.map((batches) => fresh(batches.flat())) },
    {
      weight: 20,
      arbitrary: loneIngresses.map((objects) => new BaseSnapshot(objects, { now: NOW })),
    },
  );
  fc.assert(
    fc.property(snapshots, (snapshot) => {
      for (const check of CHECKS) {
        for (const object of check.subjects.flatMap((kind) => listAll(snapshot, kind).items)) {
          if (!check.when || check.when({ snapshot, object })) continue;
          skipped.add(check.id);
          expect([...check.run({ snapshot, object })], check.id).toEqual([]);
        }
      }
    }),
    {
      numRuns: 1_001,
      endOnFailure: true,
      examples: [[new BaseSnapshot(NEVER_GENERATED, { now: NOW })]],
    },
  );
  expect(CHECKS.filter(({ id, when }) => when && !skipped.has(id)).map(({ id }) => id)).toEqual([]);
});

function expectWholeBlastRadius(before, change) {
  const after = before.overlay(change);
  const listed = compareSnapshots(before, after).routeChanges;
  for (const entry of listed) expect(sameAnswer(entry.before, entry.after), entry.url).toBe(false);

  const urls = listAll(after, "Ingress")
    .items.flatMap(rulesOf)
    .flatMap((rule) => exampleUrls(after, rule));
  const changed = urls
    .map(({ url }) => url)
    .filter(
      (url) =>
        !sameAnswer(
          trace(before, parseRequest(url)),
          trace(after, parseRequest(url)),
          BESIDE_THE_ROUTE,
        ),
    );
  expect(listed.map(({ url }) => url)).toEqual(expect.arrayContaining(changed));
}

it("lists every example URL whose answer changes, and no other", () => {
  fc.assert(
    fc.property(steps, step, (batches, change) => {
      const before = new BaseSnapshot(START, { now: NOW });
      before.update(batches.flat());
      expectWholeBlastRadius(before, change);
    }),
    { numRuns: 50, endOnFailure: true },
  );
});

it("lists them on a host that teams share, where it traces only some", () => {
  const teams = ["a", "b", "c", "d"];
  const tenant = (team) =>
    fc
      .record({
        path: pick("/", "/a", "/A/", "/ab", "/a/b", "/b", "//b", "/c(/|$)(.*)", "/x|/b", "/bad("),
        pathType: pick("Prefix", "Exact", "ImplementationSpecific"),
        port: pick(80, 80, 81),
        tlsSecret: pick(undefined, undefined, undefined, undefined, "tls"),
        created: pick("2026-01-01T00:00:00Z", "2026-02-01T00:00:00Z", "2026-03-01T00:00:00Z"),
        annotations: pick(
          {},
          {},
          {},
          { "rewrite-target": "/$2" },
          { "use-regex": "true" },
          { "app-root": "/home" },
          { "force-ssl-redirect": "true" },
          { "auth-tls-secret": "gone/gone" },
          { "permanent-redirect": "https://elsewhere.example.test" },
        ).map(nginx),
      })
      .map((options) => ingress(`${team}/web`, { host: "www.example.test", ...options }));
  const base = [nginxController(), ...teams.map((team) => app(`${team}/web`))];
  fc.assert(
    fc.property(
      fc.tuple(...teams.slice(1).map(tenant)),
      pick(...teams).chain(tenant),
      (tenants, edited) =>
        expectWholeBlastRadius(
          new BaseSnapshot(read([...base, tenants]), { now: NOW }),
          read([edited]).map(updateTo),
        ),
    ),
    { numRuns: 400, endOnFailure: true },
  );
});

it("offers only fixes that resolve their finding, add nothing when safe, and can be reversed", () => {
  const tried = new Set();
  fc.assert(
    fc.property(fc.array(step, { minLength: 3, maxLength: 8 }), (batches) => {
      const snapshot = new BaseSnapshot(START, { now: NOW });
      const known = diagnose(snapshot).faultIds;
      snapshot.update(batches.flat());
      for (const finding of diagnose(snapshot).findings.filter(
        ({ id, fixes }) => fixes.length > 0 && !known.has(id),
      )) {
        tried.add(finding.check);
        expectSoundFixes(snapshot, finding);
        for (const change of finding.fixes
          .flatMap(({ changes }) => changes)
          .filter((each) => each.patch)) {
          const original = manifestOf(objectAt(snapshot, change.object));
          const result = patched(original, change.patch);
          expect(patched(result, change.patch), "a patch never applies twice").toSatisfy(
            (again) => !again || createPatch(again, result).length === 0,
          );
          expect(undo(fitChange(change, original), result)).toEqual(original);
        }
      }
    }),
    { numRuns: 50, endOnFailure: true },
  );
  expect(tried.size).toBeGreaterThan(10);
});
