import { describe, expect, it } from "vitest";
import { ingress, manifest, workload } from "@/lib/sources/sample/builders";
import { BaseSnapshot } from "./base-snapshot";
import { patched, patchFor } from "./changes";
import { ingest, ingestTrusted } from "./ingest";

it("tells absent from unseen, by namespace", () => {
  const snapshot = new BaseSnapshot([], {
    now: 0,
    coverage: { Service: { reason: "Forbidden.", except: ["shop"] } },
  });
  expect(snapshot.get("Service", "shop", "a")).toEqual({ state: "absent" });
  expect(snapshot.get("Service", "web", "a")).toEqual({ state: "unseen", reason: "Forbidden." });
});

describe("ingest", () => {
  it("leaves a kind of the same name in another group", () => {
    expect(
      ingest({ apiVersion: "serving.knative.dev/v1", kind: "Service", metadata: { name: "a" } }),
    ).toEqual({ state: "unrelated" });
  });

  it("names the field of the wrong type", () => {
    expect(ingest(ingress("a/b", { annotations: { "x/y": true } })).problem).toBe(
      'metadata.annotations["x/y"] must be a string, but is a boolean; put the value in quotes',
    );
  });

  const lastApplied = {
    annotations: { "kubectl.kubernetes.io/last-applied-configuration": "hunter2" },
  };
  const env = [{ name: "PASSWORD", value: "hunter2" }];
  it.each([
    manifest("v1", "Secret", "a/b", { data: { "tls.key": "hunter2" } }, lastApplied),
    manifest(
      "v1",
      "ConfigMap",
      "a/b",
      {
        data: {
          password: "hunter2",
          "http-snippet": "hunter2",
          "ssl-session-ticket-key": "hunter2",
        },
      },
      lastApplied,
    ),
    manifest("traefik.io/v1alpha1", "Middleware", "a/b", {
      spec: { headers: { customRequestHeaders: { Authorization: "hunter2" } } },
    }),
    ...workload("a/app", {
      container: { env, args: ["--token=hunter2"], command: ["sh", "hunter2"] },
    }),
    ...workload("a/traefik", {
      container: {
        env,
        image: "traefik:v3",
        args: ["--hub.token=hunter2", "--providers.kubernetesingress.token", "hunter2"],
      },
    }),
  ])("keeps no credential of a $kind", (raw) => {
    expect(JSON.stringify(ingestTrusted(raw))).not.toContain("hunter2");
  });

  it("changes nothing the second time", () => {
    const [once] = workload("a/nginx", {
      container: { command: ["/nginx-ingress-controller"], args: ["--ingress-class", "edge"] },
    }).map((raw) => ingestTrusted(raw));
    expect(once.spec.template.spec.containers[0].args).toEqual([
      "/nginx-ingress-controller",
      "--ingress-class=edge",
    ]);
    expect(ingestTrusted(once)).toEqual(once);
  });
});

describe("a patch", () => {
  const original = ingress("shop/cart", { paths: [{ path: "/a" }, { path: "/b" }] });
  const patch = patchFor(original, [
    { path: ["spec", "rules", 0, "http", "paths", 1, "backend", "service", "name"], value: "next" },
    { path: ["metadata", "annotations", "a.test/x~y"], value: "1" },
  ]);

  it("makes missing parents and survives a status update", () => {
    const result = patched({ ...original, status: { changed: true } }, patch);
    expect(result.metadata.annotations).toEqual({ "a.test/x~y": "1" });
    expect(result.spec.rules[0].http.paths[1].backend.service.name).toBe("next");
  });

  it("fails on a re-created object, a changed field or a reordered list", () => {
    expect(
      patched({ ...original, metadata: { ...original.metadata, uid: "new" } }, patch),
    ).toBeUndefined();
    expect(
      patched(
        ingress("shop/cart", { paths: [{ path: "/a" }, { path: "/b", service: "x" }] }),
        patch,
      ),
    ).toBeUndefined();
    expect(
      patched(ingress("shop/cart", { paths: [{ path: "/b" }, { path: "/a" }] }), patch),
    ).toBeUndefined();
  });
});
