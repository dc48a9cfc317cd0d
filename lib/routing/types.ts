import type { Rule } from "@/lib/route-kinds/types";
import type { ObjectRef } from "@/lib/snapshot/refs";
import type { Forwarding } from "./forwarding";
import type { Guard } from "./guards";
import type { Limit } from "./limits";

/** A running, or inferred, instance of a controller. */
export interface Controller<Settings = unknown> {
  id: string;
  /** Names its model. */
  product: string;
  /** For people: "ingress-nginx 1.15.1 (ingress-nginx/ingress-nginx-controller)". */
  name: string;
  version?: string;
  /** Missing when the controller is inferred from a class. */
  workload?: ObjectRef;
  /** Known from its class alone: it is none of the proxies that we read from a workload. */
  byClass?: true;
  /** What we could not see and took for granted, as sentences. */
  assumptions: string[];
  /** A release or routing settings that we do see and do not model, as sentences. */
  unmodelled?: string[];
  /** The Service whose address it copies into the status of what it serves. */
  publishedService?: ObjectRef;
  /** The Gateway that it stands for, where each one has a proxy of its own. */
  gateway?: ObjectRef;
  settings: Settings;
}

export interface Request {
  /** As the user gave it. */
  url: string;
  /** In upper case. */
  method: string;
  scheme: "http" | "https";
  /** The Host header as sent, with its port if the URL has one. */
  authority: string;
  /** Lower case, with no port and no final dot. */
  host: string;
  /** As sent: ASCII, still escaped, not cleaned. */
  path: string;
  /** The text after `?`; missing when there is no `?`. */
  query?: string;
  /** The text after `#`, which never leaves the browser. */
  fragment?: string;
  /** Names are lower case. */
  headers: Record<string, string>;
}

/** Where a user sends requests. The host may be a wildcard, or "" for any. */
export interface Origin {
  scheme: Request["scheme"];
  host: string;
  port?: number;
}

export type Outcome = "proxy" | "redirect" | "not-found" | "unavailable" | "error" | "unknown";

export type Hop =
  "address" | "controller" | "listener" | "rule" | "rewrite" | "service" | "endpoints";

export interface TraceStep {
  hop: Hop;
  state: "ok" | "broken" | "unknown";
  /** A few words for the hop's box, such as a path or a Service's name. */
  label: string;
  /** Why, as a sentence. */
  text: string;
  object?: ObjectRef;
}

/** A rule that could have been expected to answer, and why it did not. */
export interface Loser {
  rule: Rule;
  reason: string;
}

/** What one controller does with one request. */
export interface Answer {
  outcome: Outcome;
  /** `namespace/name` of the Service that the winning rule sends to. */
  service?: string;
  /** The path and query that the backend receives. */
  upstream?: string;
  status?: number;
  location?: string;
  rule?: Rule;
  /** `$1`, `$2`, … of the winning pattern. */
  captures?: string[];
  /** The Services that may answer when chance decides, as with a weighted canary. */
  candidates?: { service: string; share: string }[];
  /** The port of each of those Services: its number, or as written if the Service is unseen. */
  ports?: Record<string, number | string>;
  /** How the request is handed to each of them. Only a comparison works it out. */
  forwarding?: Record<string, Forwarding>;
  /** Those in force on the way to the Service. */
  guards: readonly Guard[];
  limits: readonly Limit[];
  /** Why there may be more of either. */
  guardsUnseen?: string;
  steps: TraceStep[];
  losers: Loser[];
  caveats: string[];
}

export interface Trace extends Answer {
  url: string;
  /** The name of the controller that gave the answer. */
  controller?: string;
  /** The value of the `via` option that picks that controller. */
  via?: string;
  /** Where that controller can be dialled, when we can see it. */
  address?: string;
  /** What the other controllers that serve this host answer. */
  others?: Trace[];
  /** The later requests, when redirects that stay in the cluster were followed. */
  redirects?: Trace[];
  loop?: true;
  /** For a URL that was given with no scheme: the one that this trace is of, and the other's trace. */
  scheme?: Request["scheme"];
  otherScheme?: Trace;
  /** The id of the finding that explains its first broken hop. */
  brokenBy?: string;
}

export interface TraceOptions {
  /** Also say why competing rules lost, which costs time on a host with many. */
  explain?: boolean;
}

/** How one controller treats one rule. */
export interface RuleReading {
  match: "exact" | "prefix" | "regex" | "default" | "unknown";
  /** `shadowed`: another rule always wins. `dropped`: the controller does not load it. */
  state: "active" | "canary" | "shadowed" | "dropped";
  /** Why it is not active. */
  reason?: string;
  /** Set when it is idle as a canary, or because its pattern does not compile. */
  cause?: "canary" | "pattern";
  /** The rule that wins, when shadowed. */
  by?: Rule;
  /** What changes the path or redirects, in a few words: "/$2", "stripPrefix /api". */
  rewrite?: string;
}

export type Claim =
  | { state: "claimed" }
  | { state: "refused"; cause: "class" | "namespace" | "filter"; reason: string }
  | { state: "unseen"; reason: string };

/** A row of the route table: one rule under one controller, or under none. */
export interface Route extends Omit<RuleReading, "state"> {
  rule: Rule;
  controller?: string;
  state: RuleReading["state"] | "unclaimed";
}

/** An example URL of a rule and its answer. */
export interface Mapping {
  kind: "bare" | "slash" | "subpath" | "query" | "near-miss" | "fragment";
  trace: Pick<Trace, "url" | "outcome">;
  /** Also when the rules route it, and a finding says that it fails all the same. */
  isBroken: boolean;
  /** What to show after the arrow: "/#/actors", "404", "308 https://…". */
  result: string;
  note?: string;
}

export interface RouteChange {
  url: string;
  before: Trace;
  after: Trace;
}
