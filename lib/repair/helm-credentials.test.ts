import { expect, it } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { helmChartConfig, rke2Cluster } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { maskCredentials } from "./helm-credentials";
import { previewLocally } from "./local-preview";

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
  expect(preview.commands).toEqual([expect.stringMatching(/^kubectl .*edit /)]);
});
