import type { WrittenService } from "@/lib/route-kinds/ingress-route/adapter";
import type { Backend, Rule } from "@/lib/route-kinds/types";
import type { FieldPath, ObjectRef } from "@/lib/snapshot/refs";
import { toBytes } from "../../bytes";
import type { Listener } from "../../gateway-api";
import { patternProblem } from "../../go/regexp";
import type { Matcher } from "./matcher";
import type { Action } from "./middlewares/actions";
import type { Stage } from "./middlewares/chain";

export type ProviderName =
  "kubernetes" | "kubernetesingressnginx" | "kubernetescrd" | "kubernetesgateway" | "internal";

/** Below every other router, whatever its rule. */
export const LAST_RESORT = -(2 ** 31);

/** Something in an IngressRoute or a Gateway API route that Traefik cannot use. */
export interface Problem {
  cause:
    | "rule"
    | "pattern"
    | "no-matches"
    | "filter"
    | "redirect-status"
    | "provider-off"
    | "cross-namespace"
    | "cross-provider"
    | "tls-option"
    | "parent"
    | "no-service"
    | "traefik-service"
    | "external-name"
    | "service-option"
    /** One that any controller would have, such as a missing Service. */
    | "backend";
  /** `skips`: the provider makes no router. `drops`: it cannot be built. `fails`: it answers 500. */
  effect: "skips" | "drops" | "fails";
  /** A clause, with no full stop. */
  reason: string;
  /** In the route. */
  field: FieldPath;
  object?: ObjectRef;
  /** The Service whose lack of endpoints is behind it, however deeply TraefikServices nest. */
  emptyService?: ObjectRef;
}

/** What a provider makes of one `Rule`. Middlewares and Services are looked up on use. */
export interface Router {
  provider: ProviderName;
  /** Missing for the routers that Traefik adds from its own settings. */
  rule?: Rule;
  /** The rule as Traefik's dashboard shows it, without the values of a route's header or query tests. */
  text: string;
  priority: number;
  matcher: Matcher;
  /** Shared by the routers that differ only in their matcher, and so answer alike. */
  family?: string;
  /** The next router to which Traefik gives the same name, which overwrites this one. */
  twin?: Router;
  /** Missing for the default ones. */
  entryPoints?: string[];
  listener?: Listener;
  /** The host that its listener narrows the rule to. */
  host?: string;
  tls: boolean;
  /** The TLSOption that it names, as Traefik spells it. */
  tlsOption?: string;
  middlewares: Stage[];
  /** Middlewares that the provider generates, which run after those. */
  actions: Action[];
  backend?: Backend;
  /** Those of an IngressRoute. */
  services?: WrittenService[];
  /** Takes this share of the requests, from 0 to 1. */
  canary?: { rule: Rule; backend: Backend; share: number; triggers: string };
  /** Serves only the side effect of a rule, such as its canary or its www twin. */
  auxiliary?: boolean;
  /** Has no Service behind its redirect. */
  redirectsOnly?: boolean;
  /** Names a TLS option that does not exist, which can also close its host to TLS. */
  breaksTls?: boolean;
  caveat?: string;
  /** Why Traefik does not load an Ingress's router. */
  dropped?: string;
  problems?: Problem[];
  /** Why we cannot tell whether Traefik loads it. */
  whyUnknown?: string;
}

export function priorityOf(text: string): number {
  return toBytes(text).length;
}

export function goQuote(value: string): string {
  return JSON.stringify(value);
}

/** Links each router to the next of the same name. */
export function withTwins(routers: Router[], nameOf: (router: Router) => string): Router[] {
  if (routers.length < 2) return routers;
  const later = new Map<string, Router>();
  return routers
    .toReversed()
    .map((router) => {
      const name = nameOf(router);
      const linked = later.has(name) ? { ...router, twin: later.get(name) } : router;
      later.set(name, linked);
      return linked;
    })
    .reverse();
}

export interface PathRule {
  text: string;
  path: Matcher;
  dropped?: string;
}

export function exactRule(value: string): PathRule {
  return { text: `Path(${goQuote(value)})`, path: { on: "path", kind: "exact", value } };
}

export function regexRule(pattern: string, quote = goQuote): PathRule {
  const problem = patternProblem(pattern);
  return {
    text: `PathRegexp(${quote(pattern)})`,
    path: { on: "path", kind: "regex", value: pattern },
    dropped: problem && `its path is not a valid RE2 pattern (${problem})`,
  };
}

/** A prefix that takes whole segments, as the Kubernetes specification asks. */
export function segmentsRule(written: string, quote = goQuote): PathRule {
  if (written === "/")
    return { text: `PathPrefix(${quote("/")})`, path: { on: "path", kind: "prefix", value: "/" } };
  const value = written.replace(/\/$/, "");
  return {
    text: `(Path(${quote(value)}) || PathPrefix(${quote(`${value}/`)}))`,
    path: { on: "path", kind: "segments", value },
  };
}
