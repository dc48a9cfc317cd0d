import { expect, test } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { listFindings } from "@/lib/diagnosis/select";
import { previewLocally } from "@/lib/repair/preview/build-preview";
import { isBroken } from "@/lib/routing/trace/broken";
import { sampleObjects } from "@/lib/sources/sample";
import { nginxController } from "@/lib/sources/sample/controllers";
import { kubeRayOperator, rayCluster } from "@/lib/sources/sample/operators";
import { snapshotOf, withFix } from "@/tests/support/checks";
import { rayBehind } from "@/tests/support/story";
import { findingView } from "./finding";
import { objectsView, objectView } from "./objects";
import { routesView } from "./routes";

const sample = snapshotOf(sampleObjects());
const withRay = (objects) => snapshotOf([nginxController(), kubeRayOperator("1.7.0"), objects]);
const pageOf = (snapshot, name) =>
  objectView(snapshot, { kind: "RayCluster", namespace: "ml", name }, []).value;

test("a path that the dashboard cannot serve is broken, though routed, unless silenced", () => {
  const mappings = (ignore) =>
    routesView(sample, { q: "ranker" }, ignore).rows[0].mappings.slice(0, 2);
  const routed = { trace: { outcome: "proxy" } };
  expect(mappings([])).toMatchObject(Array(2).fill({ ...routed, isBroken: true }));
  expect(mappings(["ray-rewrite-missing"])).toMatchObject(
    Array(2).fill({ ...routed, isBroken: false }),
  );
});

test("the rewrite's preview goes from broken to working, and names the advice that follows", () => {
  const [fix] = diagnose(sample).findings.find(
    ({ check }) => check === "ray-rewrite-missing",
  ).fixes;
  const preview = previewLocally(sample, { fix: fix.id }, { cause: "files", message: "" });
  for (const changes of [preview.routeChanges, preview.differences]) {
    const { before, after } = changes.find(({ url }) => url.endsWith("/ranker/"));
    expect([before, after].map(isBroken)).toEqual([true, false]);
  }
  expect(preview.introduces.map(({ check }) => check)).toEqual(["ray-trailing-slash"]);
  expect(listFindings(withFix(sample, fix)).counts.info).toBe(listFindings(sample).counts.info + 1);
});

test.each([
  ["a RayService's Service", "app-head-svc", { "ray.io/node-type": "head" }],
  ["one made by hand", "ui", { "ray.io/node-type": "head", "ray.io/group": "headgroup" }],
])("a RayCluster shows the route through %s, and its error", (_name, through, selector) => {
  const snapshot = withRay(rayBehind("tuner", through, selector));
  const { routes, findings, facts, unexposed } = pageOf(snapshot, "tuner");
  expect(routes).toMatchObject([{ rule: { path: "/ray" }, status: { isBroken: true } }]);
  expect(facts.Routes.values).toMatchObject([{ text: "tuner" }]);
  expect(findings.map(({ check }) => check)).toContain("ray-rewrite-missing");
  expect(unexposed).toBeUndefined();
  expect(objectsView(snapshot, "RayCluster", {}, []).rows[0].counts.error).toBe(1);
});

test("a RayCluster does not claim the routes of another", () => {
  const snapshot = withRay([
    rayBehind("tuner", "serve", { "ray.io/serve": "true" }),
    rayCluster("ml/other", { annotations: {}, generated: null }),
  ]);
  expect(["tuner", "other"].map((name) => pageOf(snapshot, name).routes.length)).toEqual([1, 0]);
});

test("a private RayCluster has no finding, and its page leads to the fix that exposes it", () => {
  const snapshot = withRay(rayCluster("ml/private", { annotations: {}, generated: null }));
  const { findings, unexposed } = pageOf(snapshot, "private");
  expect(findings).toEqual([]);
  const [fix] = findingView(snapshot, { id: unexposed.id }).finding.fixes;
  const { changes } = previewLocally(snapshot, { fix: fix.id }, { cause: "files", message: "" });
  expect(changes).toMatchObject([{ object: { kind: "RayCluster", name: "private" } }]);
});
