import { expect, test } from "vitest";
import { captureReport } from "@/lib/report/capture";
import { openReport } from "@/lib/report/open";
import { listRoutes, publicRoute } from "@/lib/routing/table";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { sampleObjects } from "@/lib/sources/sample";
import { ingress, manifest } from "@/lib/sources/sample/builders";
import { objectView } from "./objects";
import { kindsView } from "./overview";
import { routeMapView } from "./route-map";
import { routesView } from "./routes";
import { traceView } from "./trace";

const snapshotOf = (objects, coverage?) =>
  new BaseSnapshot(objects.map(ingestTrusted), { now: Date.now(), coverage });
const gatewayApi = (kind, id, spec, status?) =>
  manifest("gateway.networking.k8s.io/v1", kind, id, { spec, status });
const detailOf = (snapshot, kind, namespace, name) =>
  objectView(snapshot, { kind, namespace, name }, []).value;

const sample = snapshotOf(sampleObjects());
const UPLOAD = "http://video.apps.example.test/uploads/a";

/** A second Gateway, on which the same host goes to another namespace's Service. */
const twoGateways = snapshotOf([
  ...sampleObjects(),
  gatewayApi(
    "Gateway",
    "tools/office",
    { gatewayClassName: "eg", listeners: [{ name: "web", protocol: "HTTP", port: 80 }] },
    { addresses: [{ value: "192.0.2.30" }] },
  ),
  gatewayApi("HTTPRoute", "tools/video", {
    parentRefs: [{ name: "office" }],
    hostnames: ["video.apps.example.test"],
    rules: [{ backendRefs: [{ name: "wiki", port: 80 }] }],
  }),
]);

test("the navigation has only the custom kinds of which an object is in sight", () => {
  expect(kindsView(snapshotOf([ingress("shop/cart")]))).toEqual([
    "Ingress",
    "IngressClass",
    "Service",
  ]);
  expect(kindsView(sample)).toEqual(
    expect.arrayContaining(["Gateway", "HTTPRoute", "IngressRoute"]),
  );
  expect(kindsView(sample)).not.toContain("GRPCRoute");
});

test("a Gateway lists the routes on each listener, and why another is refused", () => {
  expect(detailOf(twoGateways, "Gateway", "edge", "public").gateway).toMatchObject({
    listeners: [
      { name: "web", attached: { routes: [{ object: { namespace: "media", name: "video" } }] } },
    ],
    refused: {
      routes: [
        { object: { name: "podcasts" }, reason: expect.stringMatching(/no listener named http/) },
      ],
    },
    unseen: undefined,
  });
  const partial = snapshotOf(sampleObjects(), { HTTPRoute: { reason: "Forbidden." } });
  expect(detailOf(partial, "Gateway", "edge", "public").gateway.unseen).toBe("Forbidden.");
});

test("a Service shows the routes in which it is not the first backend", () => {
  const { facts, routes } = detailOf(sample, "Service", "media", "player-next");
  expect(facts.Routes.values.map(({ text }) => text)).toEqual(["HTTPRoute video"]);
  expect(routes.map(({ rule }) => rule.path)).toEqual(["/"]);
});

test("the map leads a path to each of its Services", () => {
  const [{ paths, services }] = routeMapView(sample, { host: "video.apps.example.test" }, []).hosts;
  expect(paths.map((path) => path.services.map((index) => services[index].object.name))).toEqual([
    ["player", "player-next"],
    ["uploads"],
  ]);
  expect(paths[1].example.method).toBe("POST");
});

test("the examples of a weighted rule are not said to go elsewhere", () => {
  const [{ mappings }] = routesView(sample, { q: "player-next" }, []).rows;
  expect(mappings.map(({ trace, note }) => [trace.outcome, note])).toEqual(
    mappings.map(() => ["proxy", undefined]),
  );
});

test("a route's JSON keeps `ingress` beside `source`, with its matches and weights", () => {
  const rows = (q) => listRoutes(sample, { q }).map(publicRoute);
  const source = { kind: "Ingress", namespace: "shop", name: "cart" };
  expect(rows("shop/cart")).toMatchObject([{ source, ingress: source, backends: undefined }]);
  expect(rows("media/video")).toMatchObject([
    {
      backends: [
        { service: "media/player", weight: 90 },
        { service: "media/player-next", weight: 10 },
      ],
    },
    { source: { kind: "HTTPRoute" }, matches: [{ type: "method", value: "POST" }] },
  ]);
});

test.each([
  [{ method: "post", via: "edge/public" }, "media/uploads", /-X POST.*192\.0\.2\.20/],
  [{ via: "office" }, "tools/wiki", /192\.0\.2\.30/],
])("a trace with %j gives the same answer in a report", (sent, service, curl) => {
  const request = { url: UPLOAD, ...sent };
  expect(traceView(twoGateways, request)).toMatchObject({
    trace: { service },
    curl: expect.stringMatching(curl),
  });
  const source = { name: "test", status: () => ({ connection: "live" }) };
  const report = JSON.parse(JSON.stringify(captureReport(twoGateways, source, request)));
  expect(openReport(report).trace).toMatchObject({ outcome: "proxy", service });
});
