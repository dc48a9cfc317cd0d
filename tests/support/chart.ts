import path from "node:path";
import type { Json } from "./cluster";
import { parseManifests } from "./manifests";
import { run } from "./process";
import { ROOT, toolPath } from "./tools";

export const CHART = path.join(ROOT, "chart");
export const NAMESPACE = "doctor";

export function helm(args: string[], values: object = {}) {
  return run(toolPath("helm"), [...args, "--namespace", NAMESPACE, "--values", "-"], {
    input: JSON.stringify(values),
  });
}

export async function renderChart(values: object = {}): Promise<Json[]> {
  const { code, stdout, stderr } = await helm(["template", "ingress-doctor", CHART], values);
  if (code !== 0) throw new Error(stderr);
  return parseManifests(stdout);
}

/** Turns on every option that needs no other software in the cluster. */
export const EVERYTHING = {
  clusterName: "prod: eu",
  readOnly: true,
  ignore: ["class-annotation-deprecated"],
  certificateChecks: true,
  auth: {
    method: "oidc",
    oidc: {
      issuer: "https://id.test",
      clientId: "doctor",
      existingSecret: "oidc",
      impersonate: true,
      groupsPrefix: "oidc:",
    },
  },
  ingress: { enabled: true, host: "doctor.test", className: "nginx", tlsSecretName: "doctor-tls" },
  webhook: { enabled: true, enforce: true, excludeNamespaces: ["kube-system"] },
  yunikorn: { url: "http://127.0.0.1:1" },
  env: [{ name: "TZ", value: "UTC" }],
};
