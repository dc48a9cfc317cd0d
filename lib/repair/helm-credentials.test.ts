import { expect, it } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { helmChartConfig, rke2Cluster } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { maskCredentials } from "./helm-credentials";
import { previewLocally } from "./local-preview";

const VALUES = `# ours
controller:
  maxmindLicenseKey: hunter2 # renewed yearly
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

it("keeps a chart's credentials out of a preview, and offers no command that would overwrite them", () => {
  const snapshot = snapshotOf([rke2Cluster(), helmChartConfig(VALUES)]);
  const [fix] = diagnose(snapshot).findings[0].fixes;
  const preview = previewLocally(snapshot, { fix: fix.id }, { cause: "files", message: "" });
  expect(JSON.stringify(fix.changes)).toContain("hunter2");
  expect(JSON.stringify(preview)).not.toContain("hunter2");
  expect(preview.diffs[0].after).toMatch(/publishService:\s+enabled: false/);
  expect(preview.commands).toEqual([expect.stringMatching(/^kubectl .*edit /)]);
});
