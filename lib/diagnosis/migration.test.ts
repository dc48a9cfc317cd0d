import { describe, expect, it } from "vitest";
import { describeAnswer } from "@/lib/routing/trace";
import {
  classFor,
  clusterOf,
  nginx,
  served,
  traefik,
  type RouteOptions,
} from "@/tests/support/traefik";
import { compareControllers, PROVIDERS, type Migration } from "./migration";

const containers = [{ image: "registry.k8s.io/ingress-nginx/controller:v1.15.1" }];
const CONTROLLER = [
  classFor("nginx", "k8s.io/ingress-nginx"),
  {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { namespace: "ingress", name: "nginx" },
    spec: { template: { spec: { containers } } },
  },
];

const onNginx = (name: string, path: string, options?: RouteOptions) =>
  served(name, path, { className: "nginx", ...options });

const changesIn = ({ routeChanges }: Migration) =>
  routeChanges.map(
    ({ url, before, after }) => `${url}: ${describeAnswer(before)} -> ${describeAnswer(after)}`,
  );

const lostIn = ({ lostAnnotations }: Migration) =>
  lostAnnotations.map(({ annotation }) => annotation.split("/")[1]);

describe.each(PROVIDERS)("under the %s provider", (provider) => {
  it("a plain Ingress moves unchanged, even beside a Traefik that already runs", () => {
    const snapshot = clusterOf([
      CONTROLLER,
      onNginx("home", "/"),
      traefik(),
      served("theirs", "/a"),
    ]);
    expect(compareControllers(snapshot, provider)).toMatchObject({
      ingresses: 1,
      urls: 3,
      routeChanges: [],
      lostAnnotations: [],
    });
  });

  it("an Ingress in partial files is compared, and the assumptions are stated", () => {
    const gap = { reason: "not in the files" };
    const snapshot = clusterOf([onNginx("docs", "/docs/")], {
      IngressClass: gap,
      Deployment: gap,
      Ingress: gap,
    });
    const migration = compareControllers(snapshot, provider);
    expect(changesIn(migration)).toEqual([
      expect.stringContaining("/docs: 301 to http://shop.test/docs/ -> "),
    ]);
    expect(migration.assumptions.join()).toMatch(/ingress-nginx.*not in the files/);
  });

  it("a namespace narrows the list", () => {
    expect(
      compareControllers(clusterOf([CONTROLLER, onNginx("docs", "/docs/")]), provider, "other"),
    ).toMatchObject({ ingresses: 0, routeChanges: [] });
  });
});

it("shows that Traefik's own provider matches prefixes by character and loses the HTTPS redirect", () => {
  const snapshot = clusterOf([
    CONTROLLER,
    onNginx("api", "/api", { spec: { tls: [{ hosts: ["shop.test"] }] } }),
  ]);
  expect(changesIn(compareControllers(snapshot, "ingress"))).toEqual([
    "https://shop.test/apix: 404 not found -> shop/api /apix",
    "http://shop.test/api: 308 to https://shop.test/api -> shop/api /api",
  ]);
  expect(changesIn(compareControllers(snapshot, "nginx"))).toEqual([]);
});

it("shows that the NGINX provider keeps the rest of a rewritten path", () => {
  const snapshot = clusterOf([
    CONTROLLER,
    onNginx("app", "/app", { annotations: { [nginx("rewrite-target")]: "/" } }),
  ]);
  expect(changesIn(compareControllers(snapshot, "nginx"))).toContain(
    "http://shop.test/app/a/b: shop/app / -> shop/app //a/b",
  );
});

it("lists the annotations that each provider loses, without their values", () => {
  const annotations = {
    [nginx("allowlist-source-range")]: "192.0.2.0/24",
    [nginx("mirror-host")]: "hidden.test",
    team: "shop",
  };
  const snapshot = clusterOf([CONTROLLER, onNginx("app", "/", { annotations })]);
  expect(lostIn(compareControllers(snapshot, "nginx"))).toEqual(["mirror-host"]);
  const migration = compareControllers(snapshot, "ingress");
  expect(lostIn(migration)).toEqual(["allowlist-source-range", "mirror-host"]);
  expect(migration.lostAnnotations[0]!.advice).toMatch(/ipAllowList.*open to everyone/);
  expect(JSON.stringify(migration)).not.toContain("hidden.test");
});
