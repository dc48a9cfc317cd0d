import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Cluster, Json } from "@/tests/support/cluster";
import { eventually, run, tempDir } from "@/tests/support/process";
import { toolPath } from "@/tests/support/tools";
import { list, runPods } from "./kubelet";

const NAMESPACE = "kube-system";

/** The files that the kubelet would mount from the Job's Secrets, in the order of their names. */
async function valuesFilesOf(cluster: Cluster, { spec }: Json): Promise<string[]> {
  const folder = tempDir();
  const files: string[] = [];
  for (const { secret } of spec.volumes.find(({ name }) => name === "values").projected.sources) {
    const { data } = await cluster.get("Secret", NAMESPACE, secret.name);
    for (const { key, path: name } of secret.items ?? []) {
      files.push(path.join(folder, name));
      writeFileSync(files.at(-1)!, data[key] ?? "", "base64");
    }
  }
  return files.sort();
}

/** Stands in for the Job's image: real Helm, with the pod's own arguments and values. */
async function runPod(cluster: Cluster, pod: Json, charts: string): Promise<void> {
  const [{ args, env: variables }] = pod.spec.containers;
  const env = Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  const { code, stderr } = await run(toolPath("helm"), [
    ...["upgrade", "--install", env.NAME, path.join(charts, `${env.CHART}-${env.VERSION}.tgz`)],
    ...args.slice(1),
    ...(await valuesFilesOf(cluster, pod)).map((file) => `--values=${file}`),
    "--reset-values",
    // The controller runs its Job again until the release has this label.
    `--labels=helmcharts.helm.cattle.io/configHash=${env.CONFIG_HASH}`,
    `--namespace=${env.TARGET_NAMESPACE}`,
    `--kubeconfig=${cluster.kubeconfig}`,
  ]);
  if (code !== 0) throw new Error(stderr);
  await cluster.patch(
    "Pod",
    NAMESPACE,
    pod.metadata.name,
    { status: { phase: "Succeeded" } },
    "status",
  );
}

async function isUpToDate(cluster: Cluster, { metadata: { name } }: Json) {
  const [job, config, values] = await Promise.all([
    cluster.get("Job", NAMESPACE, `helm-install-${name}`),
    cluster.get("HelmChartConfig", NAMESPACE, name),
    cluster.get("Secret", NAMESPACE, `chart-values-${name}`),
  ]);
  const given = Buffer.from(values?.data?.HelmChartConfigValuesContent ?? "", "base64").toString();
  return (
    given === (config?.spec.valuesContent ?? "") &&
    job?.status.conditions?.some(({ type }) => type === "Complete")
  );
}

/** Runs the Helm controller's Jobs until every HelmChart is installed with its HelmChartConfig. */
export async function runHelmJobs(cluster: Cluster, charts: string): Promise<void> {
  await eventually(
    async () => {
      for (const pod of await list(cluster, "Pod"))
        if (pod.metadata.labels["job-name"] && pod.status.phase === "Pending")
          await runPod(cluster, pod, charts);
      const wanted = await list(cluster, "HelmChart");
      return (await Promise.all(wanted.map((each) => isUpToDate(cluster, each)))).every(Boolean);
    },
    { what: "the Helm controller's Jobs", timeoutMs: 240_000 },
  );
  await runPods(cluster);
}
