import fc from "fast-check";
import { expect, it } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { patchFor } from "@/lib/snapshot/changes";
import { helmChartConfig, rke2Cluster } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { maskCredentials, maskedChange } from "./helm-credentials";
import { previewLocally } from "../preview/build-preview";
import { objectDiff } from "./object-diff";
import { fitChange } from "../write/writes";

const VALUES = `# ours
controller:
  maxmindLicenseKey: hunter2 # renewed yearly
  colour: hunter2
  pin: 20240117
  service: { type: LoadBalancer }
  extraEnvs:
    - { name: A, value: hunter2 }
  config:
    http-snippet: |
      set $a hunter2;
    otlp-collector-host: https://me:hunter2@otel.test
    proxy-body-size: 8m
`;

it("keeps comments and ordinary values", () => {
  expect(maskCredentials(VALUES)).toMatch(
    /^# ours\n.*\(hidden\) # renewed yearly\n.*proxy-body-size: 8m\n$/s,
  );
});

it("goes by an allowlist, whatever a key is called", () => {
  expect(maskCredentials(VALUES)).toContain(
    "  colour: (hidden)\n  pin: (hidden)\n  service: { type: LoadBalancer }\n",
  );
  expect(maskCredentials("a: 1\n---\nb: hunter2\n")).not.toContain("hunter2");
});

it("masks structured values too, and leaves other values out of the change for an owner", () => {
  const config = helmChartConfig(VALUES);
  Object.assign(config.spec, { values: { controller: { flavours: ["hunter2"] } } });
  config.metadata.annotations = {
    "objectset.rio.cattle.io/owner-gvk": "k3s.cattle.io/v1, Kind=Addon",
    "objectset.rio.cattle.io/owner-name": "managed-chart-config",
  };
  const snapshot = snapshotOf([rke2Cluster(), config]);
  const [fix] = diagnose(snapshot).findings[0].fixes;
  const preview = previewLocally(snapshot, { fix: fix.id }, { cause: "files", message: "" });
  expect(JSON.stringify(preview)).not.toContain("hunter2");
  expect(preview.diffs[0].after).toMatch(/flavours:\s+- \(hidden\)/);
  expect(preview.owners[0].lastingChange).toMatch(/publishService:\s+enabled: false/);
  expect(preview.owners[0].lastingChange).not.toContain("(hidden)");
});

it("keeps a chart's credentials out of a preview, and offers no command that would overwrite them", () => {
  const snapshot = snapshotOf([rke2Cluster(), helmChartConfig(VALUES)]);
  const [fix] = diagnose(snapshot).findings[0].fixes;
  const preview = previewLocally(snapshot, { fix: fix.id }, { cause: "files", message: "" });
  expect(JSON.stringify(fix.changes)).toContain("hunter2");
  expect(JSON.stringify(preview)).not.toContain("hunter2");
  expect(preview.diffs[0].after).toMatch(/publishService:\s+enabled: false/);
  expect(preview.diffs[0].after).not.toContain("changed");
  expect(preview.commands).toEqual([expect.stringMatching(/publishService:.*enabled: false/)]);
});

const CONFIG = { kind: "HelmChartConfig", namespace: "kube-system", name: "a" } as const;

it("never masks two different values alike, nor shows either", () => {
  const secret = fc.constantFrom("12e4567", ".inf", "hunter2", "'hunter2'", "(hidden)", "8", "[");
  const layouts = [
    (a, b) => `a: ${a}\nb: ${b}\n`,
    (a, b) => `a: ${a}\na: ${b}\n`,
    (a, b) => `a:\n- ${a}\n- ${b}\n`,
    (a, b) => `a: [{k: ${a}}, {k: ${b}}]\n`,
    (a, b) => `a: |\n  ${a}\n  ${b}\n`,
    (a, b) => `a: ${a}\n---\nb: ${b}\n`,
    (a, b) => ({ values: { a: [a, { b }] } }),
    (a, b) => ({ values: { a, b } }),
  ];
  const specs = fc
    .tuple(fc.constantFrom(...layouts), secret, secret, secret, secret)
    .map(([layout, ...values]) =>
      [layout(...values), layout(...values.slice(2))].map((spec) =>
        typeof spec === "string" ? { valuesContent: spec } : spec,
      ),
    );
  fc.assert(
    fc.property(specs, ([was, is]) => {
      fc.pre(JSON.stringify(was) !== JSON.stringify(is));
      const before = { ...helmChartConfig(""), spec: was };
      const change = { object: CONFIG, patch: patchFor(before, [{ path: ["spec"], value: is }]) };
      const diff = objectDiff(fitChange(change, before));
      const [test, write] = maskedChange(change).patch.slice(-2);
      expect(diff.after).not.toBe(diff.before);
      expect(write.value).not.toEqual(test.value);
      expect(JSON.stringify([diff, test, write])).not.toMatch(/hunter2|12e4567/);
    }),
    { numRuns: 400 },
  );
});

it("names a changed field that the diff leaves out", () => {
  const before = helmChartConfig("");
  const patch = [{ op: "add", path: "/spec/unread", value: "hunter2" }];
  const diff = objectDiff(fitChange({ object: CONFIG, patch }, before));
  expect(diff.after).toBe(`${diff.before}# Also changes: spec.unread\n`);
});
