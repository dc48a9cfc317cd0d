import type { Store } from "@/lib/store/types";
import type { Clusters } from "./clusters";
import type { Authenticator } from "./auth/authenticator";
import type { AccessOptions } from "./cluster-access";
import type { Engine } from "./jobs/engine";

export interface Served {
  method: string;
  /** The path's pattern, since a name or an id in it may be secret. */
  route: string;
  status: number;
  seconds: number;
  user?: string;
}

export interface Monitor {
  served(request: Served): void;
  /** An error that is a bug, and so has no message for the user. */
  crashed(error: unknown): void;
  listening(origin: string): void;
}

/** What one running dashboard shares between its requests. */
export interface Runtime {
  readonly options: AccessOptions;
  readonly clusters: Clusters;
  readonly engine: Engine;
  readonly authenticator: Authenticator;
  readonly store: Store;
  readonly monitor: Monitor;
  /** Throws when this user has sent too many. Missing where there is no limit. */
  readonly admitProbe?: (user: string) => void;
  /** Goes into the link that opens the dashboard. */
  readonly token?: string;
  /** Aborted when a shutdown begins, which ends the event streams. */
  readonly stopping: AbortController;
}

// The CLI and each Next.js bundle hold their own copy of this module.
const KEY = Symbol.for("ingress-doctor.runtime");
const shared = globalThis as { [KEY]?: Runtime };

export function installRuntime(runtime: Runtime): void {
  shared[KEY] = runtime;
}

export function currentRuntime(): Runtime {
  const runtime = shared[KEY];
  if (!runtime) throw new Error("Start the dashboard with `ingress-doctor serve`.");
  return runtime;
}

export function launchLink(origin: string, token: string | undefined): string {
  return token ? `${origin}/?token=${encodeURIComponent(token)}` : `${origin}/`;
}
