import type { Agent, OutgoingHttpHeaders } from "node:http";
import type { RequestOptions } from "node:https";
// The package's index would also load every generated API class.
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { dequal } from "dequal";
import { isUserError, messageOf, UserError } from "@/lib/shared/errors";
import type { ClusterContext } from "./kubeconfig";
import { libraryCluster, libraryUser } from "./kubeconfig-file";

export interface Authentication {
  agent: Agent;
  auth?: string | null;
  headers: OutgoingHttpHeaders;
  compress: boolean;
}

/** How soon a rotated token file or a new login is noticed, short of a 401. */
const REUSE_MS = 60_000;
/** Long enough to sign in through a browser. */
const PLUGIN_TIMEOUT_MS = 120_000;

const LOOPBACK = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:|\/|$)/;

export function impersonation(user: string, groups: readonly string[]): OutgoingHttpHeaders {
  // The API server ignores an empty name, which would leave the request with our own rights.
  if (user.trim() === "") throw new UserError("unauthorized", "The signed-in user has no name.");
  // Node writes header values as Latin-1, and the API server reads them as UTF-8.
  const bytes = (text: string): string => Buffer.from(text).toString("latin1");
  return { "impersonate-user": bytes(user), "impersonate-group": groups.map(bytes) };
}

/** A context's credentials and connections. Concurrent requests share one run of its plugin. */
export class Credentials {
  private current?: { result: Promise<Authentication>; until: number };
  /** Kept while the kubeconfig is unchanged, because it caches the plugin's token. */
  private library?: { config: KubeConfig; from: unknown };
  private pool?: { agent: Agent; from: unknown };

  /** `anonymous` keeps only the trust in the server: a client certificate would outrank a token. */
  constructor(
    private readonly context: ClusterContext,
    private readonly anonymous = false,
  ) {}

  get(): Promise<Authentication> {
    if (this.current && Date.now() < this.current.until) return this.current.result;
    const current = (this.current = { result: this.load(), until: Infinity });
    current.result.then(
      () => (current.until = Date.now() + REUSE_MS),
      () => (current.until = 0),
    );
    return current.result;
  }

  /** After a 401. Of the requests that failed together, only the first starts a new login. */
  discard(rejected: Promise<Authentication>): void {
    if (this.current?.result === rejected) this.current = this.library = undefined;
  }

  /** After an outage, an idle connection may be dead without our knowing. */
  dropIdleConnections(): void {
    for (const socket of Object.values(this.pool?.agent.freeSockets ?? {}).flat())
      socket?.destroy();
  }

  close(): void {
    this.pool?.agent.destroy();
  }

  private async load(): Promise<Authentication> {
    const { name, server } = this.context;
    const { cluster, user: ownUser } = this.context.entries();
    const user = this.anonymous ? {} : ownUser;
    const options: RequestOptions = {};
    try {
      const from = [libraryCluster(server, cluster), libraryUser(user, cluster)] as const;
      if (!this.library || !dequal(from, this.library.from)) {
        this.library = { config: new KubeConfig(), from };
        this.library.config.loadFromClusterAndUser(...structuredClone(from));
      }
      await withinPluginTimeout(this.library.config.applyToHTTPSOptions(options));
    } catch (error) {
      if (isUserError(error)) throw error;
      // A parse error quotes the plugin's output, which may be a token.
      const cause =
        error instanceof SyntaxError
          ? "its output is not JSON"
          : messageOf(error).trim().slice(0, 400);
      throw user.exec
        ? new UserError(
            "login-expired",
            `The credential plugin ${user.exec.command} of context "${name}" failed: ${cause || "it gave no reason"}. Check that it is installed, and log in again.`,
          )
        : new UserError(
            "bad-kubeconfig",
            `Cannot load the credentials of context "${name}": ${cause}. Correct the kubeconfig, or log in again.`,
          );
    }

    return {
      agent: this.agentFor(options),
      auth: options.auth,
      headers: {
        ...(options.headers as OutgoingHttpHeaders),
        ...(user.as && impersonation(user.as, user["as-groups"] ?? [])),
      },
      // Lists shrink tenfold, which pays on a network and only costs time on loopback.
      compress: !(cluster["disable-compression"] ?? LOOPBACK.test(server)),
    };
  }

  /** The library makes a new agent each time, and without keep-alive. */
  private agentFor({
    agent,
    ca,
    cert,
    key,
    rejectUnauthorized,
    servername,
  }: RequestOptions): Agent {
    const from = [String(ca), String(cert), String(key), rejectUnauthorized, servername];
    if (!this.pool || !dequal(from, this.pool.from)) {
      this.dropIdleConnections();
      if (this.pool) Object.assign(this.pool.agent, { keepAlive: false });
      this.pool = { agent: Object.assign(agent as Agent, { keepAlive: true }), from };
    }
    return this.pool.agent;
  }
}

function withinPluginTimeout(work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("it did not answer")), PLUGIN_TIMEOUT_MS);
    timer.unref();
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
