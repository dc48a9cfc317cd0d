import { expect, it } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { manifest } from "@/lib/sources/sample/builders";
import { snapshotOf } from "@/tests/support/checks";
import {
  gateway,
  gatewayObject,
  http,
  httpRoute,
  https,
  site,
} from "@/tests/support/gateway-objects";

const listener = https({ hostname: "new.example.test" }, { name: "new-tls" });

const objects = (ofGateway, ofSet = {}) =>
  site(
    manifest("cert-manager.io/v1", "ClusterIssuer", "acme"),
    gateway([http()], {
      spec: { allowedListeners: { namespaces: { from: "Same" } } },
      annotations: ofGateway,
    }),
    gatewayObject(
      "ListenerSet",
      "shop/more",
      { parentRef: { name: "edge" }, listeners: [listener] },
      undefined,
      { annotations: ofSet },
    ),
  );

const tlsFindings = (ofGateway, ofSet = {}) =>
  diagnose(snapshotOf(objects(ofGateway, ofSet)))
    .findings.map(({ check }) => check)
    .filter((check) => check.startsWith("tls-"));

it("gives a ListenerSet its Gateway's issuer, but not its tls-acme", () => {
  expect(tlsFindings({ "cert-manager.io/cluster-issuer": "acme" })).not.toContain(
    "tls-secret-missing",
  );
  expect(tlsFindings({ "kubernetes.io/tls-acme": "true" })).toContain("tls-secret-missing");
});

it("does not look for a ListenerSet's Issuer when its Gateway names another group", () => {
  const own = { "cert-manager.io/issuer": "private" };
  expect(tlsFindings({}, own)).toContain("tls-issuer-missing");
  expect(tlsFindings({ "cert-manager.io/issuer-group": "pca.example.test" }, own)).not.toContain(
    "tls-issuer-missing",
  );
});

it.each([
  [{}, { "cert-manager.io/cluster-issuer": "acme" }, "proxy"],
  [{ "cert-manager.io/cluster-issuer": "acme" }, {}, "proxy"],
  [{}, {}, "not-found"],
])("traces an unapplied ListenerSet with %o and %o as %s", (ofGateway, ofSet, outcome) => {
  const route = httpRoute({
    parentRefs: [{ kind: "ListenerSet", name: "more" }],
    hostnames: ["new.example.test"],
  });
  const all = [objects(ofGateway, ofSet), route].flat(Infinity);
  const { metadata } = all.find(({ kind }) => kind === "ListenerSet");
  metadata.uid = metadata.creationTimestamp = undefined;
  expect(trace(snapshotOf(all), parseRequest("https://new.example.test/")).outcome).toBe(outcome);
});
