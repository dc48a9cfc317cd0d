import { expect, it } from "vitest";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { app, ingress } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { snapshotOf, unstored } from "@/tests/support/checks";
import { review } from "./review";

const cart = ({ name = "http", containerPort = 8080, targetPort = "http", ...rest } = {}) =>
  app("shop/cart", {
    container: { ports: [{ name, containerPort }] },
    service: { ports: [{ port: 80, targetPort }] },
    ...rest,
  });

async function apply(live, files) {
  const objects = files
    .filter(({ kind }) => kind === "Deployment" || kind === "Service")
    .map((object) => ingestTrusted(unstored(object)));
  const cluster = snapshotOf([nginxController(), live, ingress("shop/cart")]);
  const { findings, resolves, routeChanges } = await review(cluster, { objects });
  return {
    introduces: findings.filter(({ introduced }) => introduced).map(({ check }) => check),
    resolves: resolves.map(({ check }) => check),
    outcomes: [...new Set(routeChanges.map(({ after }) => after.outcome))],
  };
}

const UNNOTICED = { introduces: [], resolves: [], outcomes: [] };

it("passes a port that is renamed, or moved, on both sides", async () => {
  expect(await apply(cart(), cart({ name: "web", targetPort: "web" }))).toEqual(UNNOTICED);
  expect(
    await apply(cart({ targetPort: 8080 }), cart({ containerPort: 9000, targetPort: 9000 })),
  ).toEqual(UNNOTICED);
});

it("passes labels that change on both sides", async () => {
  expect(await apply(cart(), cart({ podLabels: { app: "basket" } }))).toEqual(UNNOTICED);
});

it("finds a port that is renamed in the container alone", async () => {
  expect(await apply(cart(), cart({ name: "web" }))).toMatchObject({
    introduces: ["service-target-port"],
    outcomes: ["unavailable"],
  });
});

it("follows a workload to zero replicas and back", async () => {
  expect(await apply(cart(), cart({ replicas: 0 }))).toMatchObject({
    introduces: ["service-no-endpoints"],
    outcomes: ["unavailable"],
  });
  expect(await apply(cart({ replicas: 0 }), cart())).toEqual({
    introduces: [],
    resolves: ["service-no-endpoints"],
    outcomes: ["proxy"],
  });
});
