import { createServer } from "node:http";
import type { Logger } from "pino";
import { REPAIRS } from "@/lib/repair/history/journal";
import { messageOf, UserError } from "@/lib/shared/errors";
import { loadKubeconfig, openLiveSource } from "@/lib/sources/live";
import { secretStore } from "@/lib/store/secrets";
import type { Store } from "@/lib/store/types";
import { Clusters } from "../clusters";
import { listen } from "../http/listen";
import { openEngine } from "../jobs/engine";
import { jsonLog } from "../log";
import { isLoopback } from "../http/loopback";
import type { RuntimeOptions } from "../options";
import type { Runtime } from "../runtime";
import { SealedCookies } from "./cookies";
import { teamMonitor } from "./monitor";
import { probeLimit } from "./probe-limit";
import { teamSettings } from "./settings";
import { SIGN_OUTS, SignOuts } from "./sign-outs";
import { teamAuthenticator } from "./team-authenticator";
import { usersOf } from "./users";

const HOUR_MS = 3_600_000;

/** The dashboard for a team: one cache read with its own rights, and every user limited to theirs. */
export async function teamRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { host = "127.0.0.1", readOnly = false, namespace, ignore = [], yunikornUrl } = options;
  const settings = teamSettings(options);
  const context = loadKubeconfig(options.kubeconfig)?.select(options.context);
  if (!context)
    throw new UserError(
      "bad-kubeconfig",
      "--auth needs a cluster: run in a pod, or give a kubeconfig.",
    );

  const source = openLiveSource(context, { namespace });
  const log = jsonLog(process.stdout);
  const store = retaining(
    secretStore(source.client, options.storeNamespace ?? context.namespace),
    settings.retentionDays,
    log,
  );
  const cookies = new SealedCookies(store);
  const stopping = new AbortController();
  const engine = openEngine(options);
  const monitor = teamMonitor(source, engine, log, ignore, stopping.signal);
  if (settings.metricsPort)
    await listen(
      createServer(monitor.metrics).unref(),
      host,
      settings.metricsPort,
      "--metrics-port",
    ).catch((error: unknown) => {
      source.close();
      throw error;
    });

  return {
    options: {
      readOnly,
      namespace,
      ignore,
      yunikornUrl,
      loopback: isLoopback(host) && !settings.publicOrigin,
      team: true,
      probes: options.allowProbes ?? false,
    },
    admitProbe: probeLimit(),
    clusters: Clusters.of(source, options.clusterName),
    engine,
    authenticator: teamAuthenticator(settings, {
      users: usersOf(source, stopping.signal),
      cookies,
      signOuts: new SignOuts(store, source),
      log,
    }),
    store,
    monitor,
    stopping,
  };
}

/** Gives repairs an expiry, and deletes what has expired even when nobody looks. */
function retaining(store: Store, days: number, log: Logger): Store {
  const sweep = (): void => {
    // Listing a collection deletes its expired records.
    Promise.all([REPAIRS, "reports", SIGN_OUTS].map((name) => store.list(name))).catch(
      (error: unknown) => log.warn({ error: messageOf(error) }, "cannot delete expired records"),
    );
  };
  sweep();
  setInterval(sweep, HOUR_MS).unref();
  return {
    ...store,
    create: (collection, id, value, expiresAt) =>
      store.create(
        collection,
        id,
        value,
        collection === REPAIRS ? Date.now() + days * 24 * HOUR_MS : expiresAt,
      ),
  };
}
