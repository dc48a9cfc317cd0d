/** What a host should do, in terms that no target is tied to. Features write it, targets read it. */
import type { LimitKind } from "@/lib/routing/limits";
import type { Location, NginxController, Server } from "@/lib/routing/models/nginx";
import type { Request } from "@/lib/routing/types";
import type { ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Target } from "./target";
import type { HostCertificate } from "./types";

export type Scheme = Request["scheme"];

export const BOTH_SCHEMES: readonly Scheme[] = ["http", "https"];

/** A `Prefix` ends at a segment. A `Pattern` is RE2, and matches the whole path. */
export interface PathMatch {
  type: "Exact" | "Prefix" | "Pattern";
  value: string;
}

export type Rewrite =
  | { type: "path"; to: string }
  /** `to` ends in a slash. */
  | { type: "prefix"; from: string; to: string }
  /** `from` matches the whole path, and `to` names its groups as `$1`. */
  | { type: "pattern"; from: string; to: string };

export interface Redirect {
  type: "redirect";
  status: number;
  scheme?: Scheme;
  hostname?: string;
  port?: number;
  rewrite?: Rewrite;
  /** Replaces the request's. Empty text drops it. */
  query?: string;
}

export interface Backend {
  namespace: string;
  name: string;
  port: number | string;
  weight?: number;
}

export interface Upstream {
  protocol: "HTTP" | "HTTPS" | "GRPC" | "GRPCS";
  /** The port's name or number would make Traefik dial TLS. */
  looksLikeTls: boolean;
  tls?: { serverName?: string; caSecret?: string; clientSecret?: string };
  affinity?: { cookie: string; maxAge?: number };
}

export interface Guards {
  allow?: string[];
  deny?: string[];
  password?: { type: "basic" | "digest"; secret: ObjectRef; realm?: string };
  login?: {
    url: string;
    /** Set for a target that dials a Service rather than a URL. */
    service?: Backend & { path: string };
    responseHeaders: string[];
  };
}

export interface Limits {
  timeouts: Partial<Record<LimitKind, number>>;
  bodyBytes?: number;
  rates: { requests: number; per: "Second" | "Minute"; burst: number }[];
  connections?: number;
}

export interface Cors {
  origins: string[];
  methods: string[];
  headers: string[];
  exposed: string[];
  allowsCredentials: boolean;
  maxAge: number;
}

export interface Headers {
  host?: string;
  request: Record<string, string>;
  response: Record<string, string>;
  cors?: Cors;
}

export interface Proxy {
  type: "proxy";
  backends: Backend[];
  upstream: Upstream;
  rewrite?: Rewrite;
  guards: Guards;
  limits: Limits;
  headers: Headers;
}

/** Keeps a request from the rules below. Not every target can choose the status. */
export interface Refusal {
  type: "refuse";
  status: 404 | 503;
  /** It answers only when the target drops the rule above, which has the same match. */
  isBackstop?: true;
}

export type Action = Proxy | Redirect | Refusal;

/** Where a rule's objects go. Their names start with `name`. */
export interface Home {
  namespace: string;
  name: string;
  /** What they are made from, by which a later migration knows them. */
  origin: string;
}

export interface PlannedRule {
  home: Home;
  schemes: readonly Scheme[];
  match: PathMatch;
  /** A pattern matches the whole value. */
  header?: { name: string; value: string; isPattern?: true };
  action: Action;
}

export interface Site {
  /** The server's own, an alias or a www twin. */
  host: string;
  role: "name" | "alias" | "twin";
  controller: NginxController;
  server: Server;
  home: Home;
  /** The first that matches wins. */
  rules: PlannedRule[];
  /** Some path has a guard, or a snippet that may be one. */
  isGuarded: boolean;
  /** On the target, a wildcard or hostless route would take what these rules do not match. */
  isCovered: boolean;
  /** `isDefault`: the controller's, for every host without its own. */
  certificate?: { secret: ObjectRef; isDefault: boolean };
  /** With what renews it. */
  certificates: HostCertificate[];
  clientCa?: ObjectRef;
  passthrough?: { home: Home; backend: Backend };
  /** What is not converted. */
  blockers: Set<string>;
  /** What changes in a way that no trace shows. */
  changes: Set<string>;
  steps: Set<string>;
}

/** A site whose manifests are written. */
export type WrittenSite = Omit<Site, "server" | "rules">;

/** A whole cluster's plans would take a third of the memory that its proof needs. */
export function dropPlan(site: WrittenSite & Partial<Site>): void {
  site.server = site.rules = undefined;
}

export interface Conversion {
  snapshot: Snapshot;
  target: Target;
  exact: boolean;
}

/** One nginx location, as a feature sees it. */
export interface Source extends Conversion {
  site: Site;
  location: Location;
  /** For people: "Ingress shop/cart". */
  owner: string;
  annotation(name: string): string | undefined;
}

/** A rule cannot be converted. The message says why, and what to do. */
export class Obstacle extends Error {}

export function isBroad({ host }: Pick<Site, "host">): boolean {
  return host === "" || host.startsWith("*.");
}

export function isUpgrade(action: Action): boolean {
  return (
    action.type === "redirect" && action.scheme === "https" && !action.hostname && !action.rewrite
  );
}

/** Emits nothing for the host, except what keeps its requests from another host's routes. */
export function withhold(site: Site, reason: string): void {
  const { home, isCovered } = site;
  const action: Refusal = { type: "refuse", status: 503 };
  site.blockers.add(reason);
  site.passthrough = site.clientCa = undefined;
  site.rules = isCovered
    ? [{ home, schemes: BOTH_SCHEMES, match: { type: "Prefix", value: "/" }, action }]
    : [];
}
