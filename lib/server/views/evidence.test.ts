import { expect, test } from "vitest";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { refOf, type FieldPath } from "@/lib/snapshot/refs";
import { evidenceView, shownYaml } from "./evidence";

const path = (name: string) => ({
  path: `/${name}`,
  pathType: "Prefix",
  backend: { service: { name, port: { number: 80 } } },
});

const ingress = ingestTrusted({
  apiVersion: "networking.k8s.io/v1",
  kind: "Ingress",
  metadata: { name: "shop", namespace: "web", annotations: { "example.test/a": "1" } },
  spec: { rules: [{ host: "shop.test", http: { paths: ["a", "b", "c"].map(path) } }] },
});

function excerpt(field: FieldPath) {
  const view = evidenceView(new BaseSnapshot([ingress], { now: 0 }), {
    object: refOf(ingress),
    field,
  });
  return view.lines.map(({ text, marked }) => `${marked ? ">" : " "}${text}`);
}

test("marks the field, and keeps its parents and a few neighbours", () => {
  expect(
    excerpt(["spec", "rules", 0, "http", "paths", 2, "backend", "service", "port", "number"]),
  ).toEqual([
    " spec:",
    "   rules:",
    "     - host: shop.test",
    "       http:",
    "         paths:",
    "           …",
    "           - path: /c",
    "             pathType: Prefix",
    "             backend:",
    "               service:",
    "                 name: c",
    "                 port:",
    ">                  number: 80",
  ]);
});

test("marks where a missing field would go", () => {
  expect(excerpt(["metadata", "annotations", "example.test/b"])).toEqual([
    " metadata:",
    "   …",
    "   annotations:",
    ">    # example.test/b is not set",
    '     example.test/a: "1"',
  ]);
  expect(excerpt(["status", "loadBalancer"])).toEqual(["># status.loadBalancer is not set"]);
});

test("tells an absent object from an unseen one", () => {
  const object = { kind: "Service", namespace: "web", name: "a" } as const;
  const blind = new BaseSnapshot([], { now: 0, coverage: { Service: { reason: "Forbidden." } } });
  expect(evidenceView(blind, { object }).note).toBe("Forbidden.");
  expect(evidenceView(new BaseSnapshot([], { now: 0 }), { object }).note).toBe(
    "It does not exist.",
  );
});

test.each([
  ["v1", "Secret", "tls", { data: { "tls.key": "planted" } }],
  [
    "v1",
    "ConfigMap",
    "yunikorn-configs",
    { data: { "queues.yaml": "planted" }, binaryData: { "queues.yaml": "planted" } },
  ],
  [
    "helm.cattle.io/v1",
    "HelmChart",
    "a",
    {
      spec: {
        set: { password: "planted" },
        values: { controller: { service: { token: "planted" } } },
      },
    },
  ],
  [
    "helm.cattle.io/v1",
    "HelmChartConfig",
    "a",
    {
      spec: {
        valuesContent: "# planted\nauth: planted\ncontroller: {service: {enabled: {planted: 1}}}",
      },
    },
  ],
  ["helm.cattle.io/v1", "HelmChartConfig", "b", { spec: { valuesContent: "{{ planted" } }],
])("shows no secret of a %s %s %s", (apiVersion, kind, name, fields) => {
  const object = ingestTrusted({ apiVersion, kind, metadata: { name }, ...fields });
  const text = shownYaml({ ...object, notes: { appliers: ["planted"] } });
  expect(text).toContain(`kind: ${kind}`);
  expect(text).not.toContain("planted");
});

test("shows the Helm values that findings are about", () => {
  const valuesContent = "auth: x\ncontroller:\n  service:\n    enabled: false\n";
  const config = ingestTrusted({
    apiVersion: "helm.cattle.io/v1",
    kind: "HelmChartConfig",
    metadata: { name: "a" },
    spec: { valuesContent },
  });
  expect(shownYaml(config)).toMatch(/controller:\s+service:\s+enabled: false/);
});
