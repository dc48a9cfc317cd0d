import { expect, it } from "vitest";
import { service } from "@/lib/sources/sample/builders";
import { because, EXACT, migrated, served, WITH_EXTENSIONS } from "@/tests/support/conversion";

const URL = "http://sso.auth.svc.cluster.local:4180/oauth2/auth";
const sso = (spec = {}) => service("auth/sso", { ports: [{ port: 4180 }], spec });
const behind = (url, more = {}) => [served("web", "/", { "auth-url": url, ...more }), sso()];

it.each([
  ["is missing", served("web", "/", { "auth-url": URL })],
  ["lacks the port", behind(URL.replace("4180", "80"))],
  ["is an ExternalName", [behind(URL), sso({ type: "ExternalName", externalName: "sso.test" })]],
])("says that Envoy Gateway refuses a login whose Service %s", (_, objects) => {
  expect(migrated(objects, "envoy").host()).toMatchObject(because("differs", /answers 500/));
});

it.each(WITH_EXTENSIONS)("asks the same service on %s, and passes on its headers", (target) => {
  const plan = migrated(behind(URL, { "auth-response-headers": "X-User" }), target);
  expect(plan.host()).toMatchObject(EXACT);
  expect(plan.ask("http://shop.test/").guards).toMatchObject([{ kind: "external-auth" }]);
  expect(plan.manifests).toContain("X-User");
});

it("lets Envoy Gateway's policy refer to a Service in another namespace", () => {
  expect(migrated(behind(URL), "envoy").all("ReferenceGrant")).toMatchObject([
    {
      metadata: { namespace: "auth" },
      spec: { from: [{ kind: "SecurityPolicy", namespace: "shop" }] },
    },
  ]);
});

it("blocks a URL outside the cluster on Envoy Gateway", () => {
  expect(migrated(behind("https://sso.test/auth"), "envoy").host()).toMatchObject(
    because("blocked", /asks a Service/),
  );
});

it("writes out $host, and declares a lost sign-in page", () => {
  const plan = migrated(
    behind("https://$host/oauth2/auth", { "auth-signin": "https://$host/start" }),
    "traefik",
  );
  expect(plan.manifests).toContain("address: https://shop.test/oauth2/auth");
  expect(plan.host()).toMatchObject(because("differs", /auth-signin/));
});

it.each([
  "https://me:hunter2@sso.test/auth",
  "https://sso.test/auth?api_key=hunter2",
  "https://sso.test/auth?app=shop&jwt=hunter2",
  "https://sso.test/auth?creds=hunter2",
])("puts no credential in its output: %s", (url) => {
  const { manifests, hosts, differences, notes } = migrated(behind(url), "traefik", {
    controller: { args: ["--enable-annotation-validation=false"] },
  });
  expect(hosts).toMatchObject([because("blocked", /credential/)]);
  expect(JSON.stringify([manifests, hosts, differences, notes])).not.toContain("hunter2");
});
