import { load } from "js-yaml";
import { expect, it } from "vitest";
import { nginxController } from "@/lib/sources/sample/controllers";
import { rayCluster } from "@/lib/sources/sample/operators";
import { snapshotOf } from "@/tests/support/checks";
import {
  classFor,
  clusterOf,
  middleware,
  nginx,
  route,
  served,
  traefik,
  using,
} from "@/tests/support/traefik";
import { playRule, type Playground } from "./playground";

const containers = [{ image: "registry.k8s.io/ingress-nginx/controller:v1.15.1" }];
const snapshot = clusterOf([
  classFor("nginx", "k8s.io/ingress-nginx"),
  {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { namespace: "ingress", name: "nginx" },
    spec: { template: { spec: { containers } } },
  },
  served("app", "/app", { className: "nginx" }),
  served("docs", "/docs", { className: "nginx" }),
]);
const APP = { namespace: "shop", name: "app", rule: 0, path: 0 };
const CAPTURING = {
  path: "/app(/|$)(.*)",
  pathType: "ImplementationSpecific",
  rewriteTarget: "/$2",
} as const;

const resultsOf = ({ mappings }: Playground) =>
  Object.fromEntries(mappings.map(({ kind, result }) => [kind, result]));

it("starts from the stored rule", () => {
  const played = playRule(snapshot, APP);
  expect(played).toMatchObject({
    current: { path: "/app", pathType: "Prefix", rewriteTarget: "" },
    routeChanges: [],
    introduces: [],
    notes: [],
  });
  expect(resultsOf(played)).toMatchObject({ subpath: "/app/a/b", "near-miss": "404" });
});

it("shows the edited rule's mappings, what it does to a neighbour, and its YAML", () => {
  const played = playRule(snapshot, APP, CAPTURING);
  expect(resultsOf(played)).toMatchObject({ bare: "/", subpath: "/a/b", query: "/?page=2" });
  expect(played.routeChanges.map(({ url }) => url)).toContain("http://shop.test/docsx");
  const annotations = { [nginx("rewrite-target")]: "/$2" };
  expect(load(played.yaml)).toEqual(
    route("app", CAPTURING.path, { className: "nginx", pathType: CAPTURING.pathType, annotations }),
  );
  expect(resultsOf(playRule(snapshot, APP)).subpath).toBe("/app/a/b");
});

it("reports the findings that an edit would bring", () => {
  const { introduces } = playRule(snapshot, APP, { ...CAPTURING, rewriteTarget: "/$3" });
  expect(introduces.map(({ summary }) => summary).join()).toContain("$3");
});

it.each(["", "app", "/(", "/a//b", "/\\", "/a b#?%", "/[z-a]", "/é\n"])(
  "answers while %j is being typed",
  (path) => {
    expect(playRule(snapshot, APP, { path, rewriteTarget: "$" }).mappings.length).toBeGreaterThan(
      0,
    );
  },
);

it("says when the API server or the controller would not take the edit", () => {
  expect(playRule(snapshot, APP, { path: "/a//b" }).notes).toEqual([
    expect.stringMatching(/API server would refuse/),
  ]);
  expect(
    playRule(clusterOf([traefik(), served("app", "/app")]), APP, { rewriteTarget: "/" }).notes,
  ).toEqual([expect.stringMatching(/Traefik.*ignores rewrite-target/)]);
});

it("refuses a rule that is not there, and an endless path", () => {
  expect(() => playRule(snapshot, { ...APP, path: 1 })).toThrow(/no such path/);
  expect(() => playRule(snapshot, { ...APP, name: "gone" })).toThrow(/not in sight/);
  expect(() => playRule(snapshot, APP, { path: "/".repeat(5_000) })).toThrow(/at most/);
});

it("follows its rule when an earlier path is removed, and takes no other for it", () => {
  const withPaths = (...paths: string[]) => {
    const ingress = route("app", "/");
    const [template] = ingress.spec.rules[0].http.paths;
    ingress.spec.rules[0].http.paths = paths.map((path) => ({ ...template, path }));
    return clusterOf([ingress]);
  };
  const second = { ...APP, path: 1 };
  const address = { ...second, fingerprint: playRule(withPaths("/a", "/b"), second).fingerprint };
  const { current, yaml } = playRule(withPaths("/b", "/c"), address, { path: "/new" });
  expect(current.path).toBe("/b");
  expect(load(yaml).spec.rules[0].http.paths.map(({ path }) => path)).toEqual(["/new", "/c"]);
  expect(() => playRule(withPaths("/a", "/c"), address)).toThrow(/no such path/);
});

it("names a Traefik rule's Middlewares, with a chain's members and those that are missing", () => {
  const cluster = clusterOf([
    traefik(),
    middleware("both", { chain: { middlewares: [{ name: "strip" }] } }),
    middleware("strip", { stripPrefix: { prefixes: ["/app"] } }),
    served("app", "/app", using("shop-both@kubernetescrd,shop-gone@kubernetescrd")),
  ]);
  expect(playRule(cluster, APP).middlewares).toMatchObject([
    { objects: [{ name: "both" }, { name: "strip" }], problem: undefined },
    { objects: [], problem: expect.stringContaining("does not exist") },
  ]);
});

it("makes a generated Ingress's edit at its owner, and nobody else's", () => {
  const cluster = snapshotOf([nginxController(), rayCluster("ml/ranker")]);
  const generated = { ...APP, namespace: "ml", name: "ranker-head-ingress" };
  expect(playRule(cluster, generated).ownerEdit).toBeUndefined();
  expect(
    playRule(cluster, generated, { rewriteTarget: "/x/$1" }).ownerEdit?.changes[0],
  ).toMatchObject({
    object: { kind: "RayCluster", name: "ranker" },
    patch: expect.arrayContaining([expect.objectContaining({ value: "/x/$1" })]),
  });
  expect(playRule(snapshot, APP, CAPTURING).ownerEdit).toBeUndefined();
});
