import { randomBytes } from "node:crypto";
import { UserError } from "@/lib/shared/errors";
import { printable } from "@/lib/shared/text";
import { loadKubeconfig, openLiveSource } from "@/lib/sources/live";
import { openStateStore } from "@/lib/store/open";
import { Clusters } from "./clusters";
import { laptopAuthenticator } from "./auth/laptop-authenticator";
import { isLoopback } from "./http/loopback";
import { openEngine } from "./jobs/engine";
import type { RuntimeOptions } from "./options";
import { launchLink, type Runtime } from "./runtime";
import { openSample } from "./sample";

/** The dashboard for one person, with the rights of their kubeconfig. */
export function laptopRuntime(options: RuntimeOptions): Runtime {
  const { host, readOnly = false, namespace, ignore = [], yunikornUrl } = options;
  if (host !== undefined && !isLoopback(host))
    throw new UserError(
      "bad-request",
      `Refusing to listen on ${host} without authentication: others could use your credentials. Keep to a loopback address, or add --auth token.`,
    );
  if (options.oidcIssuer || options.impersonate || options.metricsPort || options.publicUrl)
    throw new UserError("bad-request", "The flags for a team need --auth token or --auth oidc.");
  const clusters = clustersFor(options);
  const token = launchToken(clusters);
  return {
    options: {
      readOnly,
      namespace,
      ignore,
      yunikornUrl,
      loopback: true,
      team: false,
      probes: true,
    },
    clusters,
    engine: openEngine(options),
    authenticator: laptopAuthenticator(token),
    store: openStateStore(),
    monitor: {
      served() {},
      crashed: (error) => console.error(error),
      listening: (origin) =>
        console.log(
          `ingress-doctor shows ${subjectOf(clusters, options)}.\nOpen ${launchLink(origin, token)}`,
        ),
    },
    token,
    stopping: new AbortController(),
  };
}

function subjectOf({ entries: [first] }: Clusters, { demo, readOnly }: RuntimeOptions): string {
  const subject = {
    live: `the context ${printable(first?.name ?? "")}`,
    files: "the manifest files",
    sample: demo ? "a sample cluster" : "a sample cluster, since no kubeconfig was found",
  }[first?.type ?? "live"];
  return readOnly ? `${subject} (read-only)` : subject;
}

function launchToken({ entries }: Clusters): string | undefined {
  const type = entries[0]?.type;
  if (type === "sample") return undefined;
  const chosen = process.env.INGRESS_DOCTOR_TOKEN || undefined;
  return type === "files" ? chosen : (chosen ?? randomBytes(24).toString("base64url"));
}

function clustersFor({
  source,
  demo,
  kubeconfig: path,
  context,
  namespace,
}: RuntimeOptions): Clusters {
  if (source) return Clusters.of(source);
  const kubeconfig = demo ? undefined : loadKubeconfig(path);
  if (!kubeconfig && context && !demo)
    throw new UserError(
      "bad-kubeconfig",
      `There is no kubeconfig to find the context "${context}" in. Set KUBECONFIG or --kubeconfig.`,
    );
  if (!kubeconfig) return Clusters.of(openSample());

  // Selecting reports a misspelt or missing context now rather than on the first page.
  const current = kubeconfig.select(context).name;
  const names = [current, ...kubeconfig.contexts.filter((name) => name !== current)];
  const clusters = new Clusters(
    names.map((name) => ({ name, type: "live", current: name === current })),
    (name) => openLiveSource(kubeconfig.select(name), { namespace }),
  );
  // The first load runs while the browser starts.
  clusters.lease(current).release();
  return clusters;
}
