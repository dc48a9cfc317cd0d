import { load } from "js-yaml";
import { expect, it } from "vitest";
import { rulesOf } from "@/lib/route-kinds";
import { fingerprintOf } from "@/lib/route-kinds/describe";
import { clusterOf } from "@/tests/support/traefik";
import { playRule } from "./playground";

const API_VERSIONS = {
  HTTPRoute: "gateway.networking.k8s.io/v1",
  GRPCRoute: "gateway.networking.k8s.io/v1",
  IngressRoute: "traefik.io/v1alpha1",
};

function play(kind, spec, edits, path = 0) {
  const metadata = { namespace: "shop", name: "app" };
  const snapshot = clusterOf([{ apiVersion: API_VERSIONS[kind], kind, metadata, spec }]);
  const played = playRule(snapshot, { kind, ...metadata, rule: 0, path }, edits);
  return { ...played, spec: load(played.yaml).spec };
}

const rewriting = (path, more = {}) => ({ type: "URLRewrite", urlRewrite: { ...more, path } });
const stripping = { type: "ReplacePrefixMatch", replacePrefixMatch: "/" };

it("gives an HTTPRoute's rule a path and a rewrite, where it had no match", () => {
  const { spec, yaml } = play("HTTPRoute", { rules: [{}] }, { path: "/app", rewriteTarget: "/" });
  expect(spec.rules).toEqual([
    { matches: [{ path: { type: "PathPrefix", value: "/app" } }], filters: [rewriting(stripping)] },
  ]);
  expect(yaml).toMatch(/^# Only the fields that are read/);
});

it("keeps an HTTPRoute's rewrite valid, and its hostname when the path goes", () => {
  const hostname = "inner.test";
  const spec = { rules: [{ filters: [rewriting(stripping, { hostname })] }] };
  const filtersAfter = (edits) => play("HTTPRoute", spec, edits).spec.rules[0].filters;
  expect(play("HTTPRoute", spec, {}).spec).toEqual(spec);
  expect(filtersAfter({ rewriteTarget: "" })).toEqual([rewriting(undefined, { hostname })]);
  expect(filtersAfter({ pathType: "Exact" })).toEqual([
    rewriting({ type: "ReplaceFullPath", replaceFullPath: "/" }, { hostname }),
  ]);
});

it("says what an HTTPRoute does not take", () => {
  expect(play("HTTPRoute", {}, { path: "/a b" }).notes[0]).toMatch(/would refuse/);
  expect(() => play("HTTPRoute", {}, { pathType: "ImplementationSpecific" })).toThrow(
    /no path type/,
  );
});

it("turns a GRPCRoute's path into its service and method", () => {
  const { spec, canRewrite } = play(
    "GRPCRoute",
    { rules: [{}] },
    { path: "/shop.Cart/Add", pathType: "Exact" },
  );
  expect(spec.rules[0].matches).toEqual([{ method: { service: "shop.Cart", method: "Add" } }]);
  expect(canRewrite).toBe(false);
});

it.each([
  [
    "Host(`a`) && (Path(`/x`) || PathPrefix(`/y`))",
    1,
    "Host(`a`) && (Path(`/x`) || PathPrefix(`/new`))",
  ],
  ["Host(`a`) || Host(`b`)", 0, "PathPrefix(`/new`) && (Host(`a`) || Host(`b`))"],
  ["Host(`a`) && !Path(`/x`)", 0, "Host(`a`) && !Path(`/x`)"],
  ["PathPrefix(`/x`, `/y`)", 0, "PathPrefix(`/x`, `/y`)"],
])("edits %s at %i, only where the path stands alone", (match, path, edited) => {
  const { spec, pathTypes } = play("IngressRoute", { routes: [{ match }] }, { path: "/new" }, path);
  expect(spec.routes[0].match).toBe(edited);
  expect(pathTypes.length > 0).toBe(edited !== match);
});

it("shows the mappings of the hostname that was chosen", () => {
  const metadata = { namespace: "shop", name: "app" };
  const route = {
    apiVersion: API_VERSIONS.HTTPRoute,
    kind: "HTTPRoute",
    metadata,
    spec: { hostnames: ["a.test", "b.test"], rules: [{}] },
  };
  const fingerprint = fingerprintOf(rulesOf(route)[1]);
  const address = { kind: "HTTPRoute", ...metadata, rule: 0, path: 0, fingerprint };
  const { mappings } = playRule(clusterOf([route]), address, { path: "/app" });
  expect(mappings[0].trace.url).toBe("http://b.test/app/");
});
