import { expect, it } from "vitest";
import { service } from "@/lib/sources/sample/builders";
import { tlsSecret } from "@/tests/support/gateway-objects";
import {
  because,
  clusterWith,
  EVERY_TARGET,
  EXACT,
  migrated,
  planOn,
  served,
  TARGETS,
} from "@/tests/support/conversion";

const argoGrpc = [
  served(
    "grpc",
    "/",
    { "backend-protocol": "GRPC" },
    {
      service: "server",
      port: "https",
      pathType: "ImplementationSpecific",
      tlsSecret: "argocd-secret",
    },
  ),
  service("shop/server", { ports: [{ name: "https", port: 443, targetPort: 8080 }] }),
  tlsSecret("shop/argocd-secret", ["shop.test"]),
];

it.each(EVERY_TARGET)("converts Argo CD's gRPC Ingress for %s", (target) => {
  const plan = migrated(argoGrpc, target);
  expect(plan.host()).toMatchObject(EXACT);
  expect(plan.where("https://shop.test/a.B/C")).toBe("shop/server /a.B/C");
  expect(plan.manifests).toContain(target === "traefik" ? "scheme: h2c" : "kind: GRPCRoute");
});

it("keeps HTTP/2 for gRPC on Envoy Gateway where another host may share its certificate", () => {
  const web = served("web", "/", {}, { host: "web.test", tlsSecret: "argocd-secret" });
  const plan = migrated([argoGrpc, web], "envoy");
  expect(plan.all("ClientTrafficPolicy")).toMatchObject([
    {
      spec: {
        targetRefs: [{ sectionName: "https-shop.test" }],
        tls: { alpnProtocols: ["h2", "http/1.1"] },
      },
    },
  ]);
  expect(plan.host()).toMatchObject(EXACT);
});

it("asks for HTTP/2 in another way when gRPC shares its host", () => {
  const shared = [served("web"), served("grpc", "/a.B", { "backend-protocol": "GRPC" })];
  expect(migrated(shared, "envoy").manifests).toContain("useClientProtocol: true");
  expect(migrated(shared, "istio").host()).toMatchObject(because("differs", /kubernetes.io\/h2c/));
});

it.each(["http", 8080])("gives the Service's own port for %s", (port) => {
  expect(migrated(served("web", "/", {}, { port }), "envoy").all("HTTPRoute")).toMatchObject([
    { spec: { rules: [{ backendRefs: [{ name: "web", port: 80 }] }] } },
  ]);
});

it("guesses no number for a named port that is out of sight", () => {
  const snapshot = clusterWith(served("web", "/", {}, { port: "http" }), {}, { hide: ["Service"] });
  expect(planOn(snapshot, TARGETS.envoy).host()).toMatchObject(
    because("blocked", /number of port http/),
  );
});

it("dials TLS through Traefik, and asks a Gateway's user for a policy", () => {
  const secure = served("web", "/", { "backend-protocol": "HTTPS" });
  expect(migrated(secure, "traefik").all("ServersTransport")).toMatchObject([
    { spec: { insecureSkipVerify: true } },
  ]);
  expect(migrated(secure, "envoy").host()).toMatchObject(because("blocked", /BackendTLSPolicy/));
});

it.each([
  ["envoy", "TLSRoute"],
  ["traefik", "IngressRouteTCP"],
])("passes TLS through on %s, unproven", (target, kind) => {
  const plan = migrated(
    served("web", "/", { "ssl-passthrough": "true", "force-ssl-redirect": "true" }),
    target,
    {
      controller: { args: ["--enable-ssl-passthrough"] },
    },
  );
  expect(plan.all(kind)).toHaveLength(1);
  expect(plan.host()).toMatchObject(because("differs", /Not proven/));
});
