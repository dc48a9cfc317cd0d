import type { Source } from "@/lib/sources/types";

/** As typed on the command line. `auth` turns team mode on. */
export interface TeamOptions {
  auth?: string;
  publicUrl?: string;
  clusterName?: string;
  storeNamespace?: string;
  retentionDays?: string;
  metricsPort?: string;
  allowProbes?: boolean;
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcClientAuth?: string;
  oidcScopes?: string;
  oidcUsernameClaim?: string;
  oidcGroupsClaim?: string;
  oidcUsernamePrefix?: string;
  oidcGroupsPrefix?: string;
  impersonate?: boolean;
}

export interface JobOptions {
  /** In MB. */
  jobMemory?: number;
  /** In seconds. */
  jobTimeout?: number;
}

/** With the server's own memory, this stays within the chart's limit of 1 GiB. */
export const JOB_BUDGET = { memoryMb: 450, seconds: 600 };

export interface RuntimeOptions extends TeamOptions, JobOptions {
  host?: string;
  readOnly?: boolean;
  /** An opened source, such as files, to serve in place of the kubeconfig's contexts. */
  source?: Source;
  demo?: boolean;
  kubeconfig?: string;
  context?: string;
  namespace?: string;
  ignore?: readonly string[];
  yunikornUrl?: string;
}

export interface ServeOptions extends RuntimeOptions {
  /** The standalone Next.js build. */
  webDir: string;
  /** 0 picks a free one. */
  port: number;
  open?: boolean;
}

export const TEAM_FLAGS: readonly (readonly [flags: string, description: string])[] = [
  ["--auth <method>", "serve a team, who sign in by: token or oidc"],
  ["--public-url <url>", "team: the address that users open"],
  ["--cluster-name <name>", "team: what to call the cluster"],
  ["--store-namespace <name>", "team: where history and reports are kept, as Secrets"],
  ["--retention-days <days>", "team: how long history is kept (default: 90)"],
  ["--metrics-port <port>", "team: serve Prometheus metrics on this port"],
  ["--allow-probes", "team: let users probe the addresses that their routes publish"],
  ["--oidc-issuer <url>", "OIDC: the provider"],
  ["--oidc-client-id <id>", "OIDC: the client; its secret is in INGRESS_DOCTOR_OIDC_CLIENT_SECRET"],
  [
    "--oidc-client-auth <method>",
    "OIDC: client_secret_post or client_secret_basic (default: what the provider takes)",
  ],
  ["--oidc-scopes <scopes>", 'OIDC: scopes to ask for (default: "openid email")'],
  [
    "--impersonate",
    "OIDC: act for users by impersonation, when the API server rejects their tokens",
  ],
  [
    "--oidc-username-claim <claim>",
    "impersonation: the claim that names the user (default: email)",
  ],
  ["--oidc-groups-claim <claim>", "impersonation: the claim that lists groups (default: groups)"],
  ["--oidc-username-prefix <text>", "impersonation: put before each user name"],
  ["--oidc-groups-prefix <text>", "impersonation: put before each group name"],
];
