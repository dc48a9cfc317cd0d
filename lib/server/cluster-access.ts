import type { RepairContext } from "@/lib/repair/context";
import type { Source } from "@/lib/sources/types";
import type { RunJob } from "./jobs/job";

export interface AccessOptions {
  readOnly: boolean;
  /** From `-n`: the default for a request that names no namespace. */
  namespace?: string;
  ignore: readonly string[];
  yunikornUrl?: string;
  /** Only this machine can reach the server. */
  loopback: boolean;
  team: boolean;
  probes: boolean;
}

/** What a route handler gets: one cluster as its caller may see it. */
export interface ClusterAccess extends RepairContext {
  readonly options: AccessOptions;
  /** The way to do anything with `snapshot` that may take long. */
  readonly run: RunJob;
  /** The signed-in user's name, in team mode. */
  readonly user?: string;
  /** Where the caller reached the dashboard, for links. */
  readonly origin: string;
}

export interface ClusterEntry {
  name: string;
  type: Source["type"];
  server?: string;
  /** The one to open first. */
  current: boolean;
}

export interface Session {
  mode: "laptop" | "team";
  /** `link`: the token in the link that `serve` printed. */
  signIn: "none" | "link" | "token" | "oidc";
  signedIn: boolean;
  readOnly: boolean;
  loopback: boolean;
  probes: boolean;
  user?: string;
  namespace?: string;
}
