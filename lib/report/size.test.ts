import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { keyOf } from "@/lib/snapshot/refs";
import { openManifests } from "@/lib/sources/files/source";
import { sampleObjects } from "@/lib/sources/sample";
import { app, ingress } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { captureReport } from "./capture";
import { coreObjects } from "./size";

const source = { name: "test", status: () => ({ connection: "live" as const }) };

test.each([
  ["the sample", JSON.stringify(sampleObjects())],
  [
    "Traefik's routes",
    readFileSync("tests/cases/routing/ingressroute-references/cluster.yaml", "utf8"),
  ],
  ["Gateway routes", readFileSync("tests/cases/routing/gateway-backends/cluster.yaml", "utf8")],
])("what is measured of %s is all in its report, so none that fits is refused", async (_, text) => {
  const { snapshot } = await openManifests([{ name: "cluster", text }], { complete: true });
  const held = captureReport(snapshot, source, {}).objects.map(keyOf);
  const measured = [...coreObjects(snapshot, allRoutes(snapshot).items)].map(keyOf);
  expect(measured.length).toBeGreaterThan(1);
  expect(measured.filter((key) => !held.includes(key))).toEqual([]);
});

test("a report that cannot fit is refused before any check runs, with an offer of less", () => {
  const paths = Array.from({ length: 400 }, (_, index) => ({
    path: `/${"deep/".repeat(400)}${index}`,
    pathType: "Exact",
    backend: { service: { name: "web", port: { number: 80 } } },
  }));
  const wide = Array.from({ length: 40 }, (_, index) => ({
    ...ingress(`wide/app-${index}`),
    spec: { rules: [{ host: `wide-${index}.test`, http: { paths } }] },
  }));
  const small = ingress("shop/cart", { host: "shop.test", service: "web" });
  const snapshot = snapshotOf([nginxController(), app("shop/web"), small, wide]);
  const steps = new Set<string>();
  Object.assign(snapshot, { counted: (step: string, items: unknown) => (steps.add(step), items) });

  expect(() => captureReport(snapshot, source, {})).toThrow(
    expect.objectContaining({
      code: "too-large",
      message: expect.stringMatching(/41 routes.*32 MB.*such as shop.*https:\/\/shop\.test\//),
      extra: {
        narrower: { namespaces: ["shop", "wide"], hosts: expect.arrayContaining(["shop.test"]) },
      },
    }),
  );
  expect([...steps]).toEqual(["Measuring the report"]);
});
