import { describe, expect, test } from "vitest";
import { ALL_KINDS, groupOf, KINDS } from "@/lib/snapshot/kinds";
import manifest from "@/package.json";
import { CHART, EVERYTHING, helm, renderChart } from "../support/chart";
import type { Json } from "../support/cluster";
import { hasTools } from "../support/tools";

const ofKind = (objects: Json[], kind: string) => objects.filter((object) => object.kind === kind);

function clusterWideRights(objects: Json[]): string[] {
  return ofKind(objects, "ClusterRole")
    .flatMap(({ rules }) => rules)
    .flatMap(({ apiGroups, resources, verbs }) =>
      resources.map((resource: string) => `${apiGroups}/${resource} ${verbs}`),
    )
    .sort();
}

describe.skipIf(!hasTools("helm"))("the Helm chart", () => {
  test.each([{}, EVERYTHING, { webhook: { enabled: true, certManager: true } }])(
    "passes helm lint, values %#",
    async (values) => {
      const { code, stdout } = await helm(["lint", "--strict", CHART], values);
      expect(code, stdout).toBe(0);
    },
  );

  test("by default may read what the engine reads, except Secrets, and write nothing", async () => {
    const reads = ALL_KINDS.filter((kind) => kind !== "Secret").flatMap((kind) =>
      KINDS[kind].apiVersions.map(
        (version) => `${groupOf(version)}/${KINDS[kind].plural} list,watch`,
      ),
    );
    expect(clusterWideRights(await renderChart())).toEqual(
      [...new Set(reads), "authentication.k8s.io/tokenreviews create"].sort(),
    );
  });

  test("adds Secrets and impersonation only when asked", async () => {
    const usual = clusterWideRights(await renderChart());
    const added = clusterWideRights(await renderChart(EVERYTHING)).filter(
      (right) => !usual.includes(right),
    );
    expect(added).toEqual(["/groups impersonate", "/secrets get,list,watch", "/users impersonate"]);
  });

  test("upgrades with --reuse-values from a release that had no jobs value", async () => {
    const [dashboard] = ofKind(await renderChart({ jobs: null }), "Deployment");
    expect(dashboard.spec.template.spec.containers[0].args.join(" ")).not.toContain("--job-");
  });

  test("runs two probed replicas of this release, with a read-only file system", async () => {
    const deployments = ofKind(await renderChart(EVERYTHING), "Deployment");
    expect(deployments).toHaveLength(2);
    for (const { spec } of deployments) {
      expect(spec.replicas).toBe(2);
      expect(spec.template.spec.containers).toMatchObject([
        {
          image: `ingress-doctor:${manifest.version}`,
          securityContext: { readOnlyRootFilesystem: true },
          resources: { requests: { cpu: expect.any(String), memory: expect.any(String) } },
          readinessProbe: { httpGet: expect.any(Object) },
          livenessProbe: expect.any(Object),
        },
      ]);
    }
  });

  test("has a webhook only when asked, which fails open", async () => {
    expect(ofKind(await renderChart(), "ValidatingWebhookConfiguration")).toEqual([]);
    const [{ webhooks }] = ofKind(await renderChart(EVERYTHING), "ValidatingWebhookConfiguration");
    expect(webhooks.map(({ failurePolicy }: Json) => failurePolicy)).toEqual(["Ignore", "Ignore"]);
  });

  test("names the OIDC client's authentication method only when one is chosen", async () => {
    const argsWith = async (clientAuth: string) => {
      const auth = { method: "oidc", oidc: { ...EVERYTHING.auth.oidc, clientAuth } };
      const [dashboard] = ofKind(
        await renderChart({ auth, publicUrl: "https://a.test" }),
        "Deployment",
      );
      return dashboard.spec.template.spec.containers[0].args.join(" ");
    };
    expect(await argsWith("client_secret_basic")).toContain(
      "--oidc-client-auth=client_secret_basic",
    );
    expect(await argsWith("")).not.toContain("--oidc-client-auth");
  });

  test.each([
    [{ auth: { method: "none" } }, /method/],
    [{ auth: { oidc: { clientAuth: "post" } } }, /clientAuth/],
    [{ auth: { oidc: { impersonate: true } } }, /needs auth.method=oidc/],
    [{ auth: { method: "oidc" } }, /needs publicUrl/],
    [{ auth: { method: "oidc" }, publicUrl: "https://doctor.test" }, /needs auth.oidc.issuer/],
    [{ ingress: { enabled: true } }, /needs ingress.host/],
  ])("refuses %j", (values, message) => expect(renderChart(values)).rejects.toThrow(message));
});
