import type { Ingress } from "@/lib/snapshot/objects";
import { describe, nameOf, namespaceOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { defineControllerQuery } from "@/lib/routing/controller-query";
import { defaultRuleOf, pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { hostsOf } from "@/lib/route-kinds";
import type { Rule } from "@/lib/route-kinds/types";
import { patternProblem } from "@/lib/routing/go/regexp";
import { actionsOf, httpsRedirectOf, wwwRedirectTo } from "./actions";
import { aliasesOf, isOn, textOf } from "./annotations";
import { backendKey, canariesByBackend, withCanary } from "./canary";
import { aliasOwner, primariesOn, whyLoginFails, whySecretFails } from "./ingresses";
import {
  exactRule,
  goQuote,
  LAST_RESORT,
  priorityOf,
  regexRule,
  segmentsRule,
  type PathRule,
  type Router,
} from "../../routers";
import { allOf, ANY_REQUEST, anyOf, hostIs } from "../../matcher";
import type { NginxProvider, Traefik, TraefikSettings } from "../../config/settings";

/** What the Ingresses that name a host decide for each other. */
const hostFacts = defineControllerQuery(
  "traefik-nginx-host",
  (host) => host,
  (snapshot: Snapshot, traefik: Traefik, host: string) => {
    const ingresses = primariesOn(snapshot, traefik, host).filter((ingress) =>
      hostsOf(ingress).includes(host),
    );
    return {
      ingresses,
      isRegex: ingresses.some(
        (ingress) => isOn(ingress, "use-regex") || textOf(ingress, "rewrite-target"),
      ),
      hasSnippet: ingresses.some((ingress) => textOf(ingress, "server-snippet")),
    };
  },
);

function pathRule({ path, pathType }: Rule, isRegex: boolean): PathRule {
  if (path === "") return { text: "", path: ANY_REQUEST };
  if (pathType === "Exact") return exactRule(path);
  return isRegex ? regexRule(`(?i)^${path}`) : segmentsRule(path);
}

type Template = Omit<Router, "provider" | "tls" | "middlewares">;

/** Every route has one router for plain HTTP and one for TLS. */
function onBothSchemes(
  template: Template,
  { entryPoints, nginx, release }: TraefikSettings,
  redirectsFor?: Ingress,
): Router[] {
  const router = { ...template, provider: "kubernetesingressnginx" as const, middlewares: [] };
  const plain = nginx?.httpEntryPoint
    ? [nginx.httpEntryPoint]
    : entryPoints.filter(({ tls }) => !tls).map(({ name }) => name);
  const redirect = redirectsFor && httpsRedirectOf(redirectsFor);
  return [
    {
      ...router,
      tls: true,
      entryPoints: nginx?.httpsEntryPoint ? [nginx.httpsEntryPoint] : undefined,
    },
    {
      ...router,
      tls: false,
      entryPoints: plain.length > 0 ? plain : undefined,
      ...(redirect &&
        (release.nginx.servesBehindRedirect
          ? { actions: [redirect, ...router.actions] }
          : { actions: [redirect], redirectsOnly: true })),
    },
  ];
}

function freeAliases(snapshot: Snapshot, traefik: Traefik, ingress: Ingress): string[] {
  const isOwner = (owner?: Ingress): boolean =>
    owner !== undefined && nameOf(owner) === nameOf(ingress);
  return aliasesOf(ingress).filter(
    (alias) =>
      hostFacts(snapshot, traefik, alias.toLowerCase()).ingresses.length === 0 &&
      isOwner(aliasOwner(snapshot, traefik, alias)),
  );
}

function locationsOf(ingress: Ingress, host: string): Rule[] {
  const fallback = defaultRuleOf(ingress);
  const rules = pathRulesOf(ingress).filter((rule) => rule.host === host);
  return (fallback ? [...rules, { ...fallback, path: "" }] : rules).filter(
    ({ backend }) => backend,
  );
}

function routersOf(
  snapshot: Snapshot,
  traefik: Traefik,
  provider: NginxProvider,
  ingress: Ingress,
  host: string,
): Router[] {
  if (isOn(ingress, "ssl-passthrough") || whySecretFails(snapshot, ingress, provider)) return [];
  const { release } = traefik.settings;
  const facts = hostFacts(snapshot, traefik, host);
  const loginProblem = whyLoginFails(snapshot, ingress, provider);
  const hosts = host ? [host, ...freeAliases(snapshot, traefik, ingress)] : [];
  const names = hosts.map((name) => `Host(${goQuote(name)})`);
  const hostMatcher = host ? anyOf(hosts.map((name) => hostIs(name))) : ANY_REQUEST;
  const hostText = names.length > 1 ? `(${names.join(" || ")})` : names[0];
  const canaries = canariesByBackend(snapshot, traefik, namespaceOf(ingress));

  return locationsOf(ingress, host).flatMap((rule) => {
    const { text: pathText, path, dropped } = pathRule(rule, facts.isRegex);
    const text = [hostText, pathText].filter(Boolean).join(" && ");
    const actions = actionsOf(ingress, rule, release, facts).filter(
      ({ label }) => !loginProblem || label !== "auth-type",
    );
    const rewriteProblem = actions
      .map((action) => "pattern" in action && patternProblem(action.pattern))
      .find(Boolean);
    const lacksLogin = loginProblem && !rule.isDefault && release.nginx.dropsBrokenLogin;
    const template: Template = {
      rule,
      backend: rule.backend,
      text,
      priority: priorityOf(text),
      matcher: allOf(hostMatcher, path),
      actions,
      caveat: loginProblem && `Traefik serves this path with no login, because ${loginProblem}.`,
      dropped:
        (lacksLogin ? loginProblem : dropped) ??
        (rewriteProblem
          ? `its path is not a valid RE2 pattern (${rewriteProblem})`
          : text
            ? undefined
            : "it has neither a host nor a path"),
      whyUnknown:
        rule.isDefault && hostsOf(ingress).length > 1
          ? `the default backend of ${describe(ingress)} serves only one of its hosts, chosen by chance`
          : undefined,
    };
    const canary =
      rule.backend && !rule.isDefault ? canaries.get(backendKey(rule.backend)) : undefined;
    return onBothSchemes(template, traefik.settings, ingress).flatMap((router) =>
      canary ? withCanary(router, canary) : router,
    );
  });
}

/** The redirect of an unclaimed `host` to its twin with or without `www.`. */
function wwwRouters(
  snapshot: Snapshot,
  traefik: Traefik,
  provider: NginxProvider,
  host: string,
): Router[] {
  const bare = host.replace(/^www\./, "");
  const text = `Host(${goQuote(host)})`;
  return [`www.${host}`, ...(bare !== host && !bare.startsWith("www.") ? [bare] : [])].flatMap(
    (twin) => {
      const [rule] = hostFacts(snapshot, traefik, twin)
        .ingresses.filter(
          (ingress) => isOn(ingress, "from-to-www-redirect") && !isOn(ingress, "ssl-passthrough"),
        )
        .flatMap((ingress) =>
          whySecretFails(snapshot, ingress, provider) ? [] : locationsOf(ingress, twin),
        );
      const template = {
        rule,
        text,
        priority: priorityOf(text),
        matcher: hostIs(host),
        actions: [wwwRedirectTo(twin)],
        auxiliary: true,
      };
      return rule ? onBothSchemes(template, traefik.settings) : [];
    },
  );
}

function catchAllRouters(snapshot: Snapshot, traefik: Traefik, provider: NginxProvider): Router[] {
  const template = { text: 'PathPrefix("/")', priority: LAST_RESORT, matcher: ANY_REQUEST };
  const { namespace = "", name } = provider.defaultBackend ?? {};
  if (name && snapshot.get("Service", namespace, name).state !== "absent") {
    return onBothSchemes(
      { ...template, backend: { namespace, name }, actions: [] },
      traefik.settings,
    );
  }
  for (const ingress of primariesOn(snapshot, traefik, "")) {
    const rule = hostsOf(ingress).length === 0 ? defaultRuleOf(ingress) : undefined;
    if (
      !rule?.backend ||
      isOn(ingress, "ssl-passthrough") ||
      whySecretFails(snapshot, ingress, provider)
    )
      continue;
    const actions = actionsOf(ingress, { ...rule, path: "" }, traefik.settings.release);
    return onBothSchemes(
      { ...template, rule, backend: rule.backend, actions },
      traefik.settings,
      ingress,
    );
  }
  return [];
}

/** The routers of Traefik's NGINX provider for one host, which is empty for "any". */
export function nginxRouters(snapshot: Snapshot, traefik: Traefik, host: string): Router[] {
  const provider = traefik.settings.nginx;
  if (!provider) return [];
  const { ingresses } = hostFacts(snapshot, traefik, host);
  const own = ingresses.flatMap((ingress) => routersOf(snapshot, traefik, provider, ingress, host));
  if (host === "") return [...own, ...catchAllRouters(snapshot, traefik, provider)];
  if (ingresses.length > 0) return own;

  const owner = aliasOwner(snapshot, traefik, host);
  const aliased = owner
    ? hostsOf(owner).flatMap((named) =>
        named ? routersOf(snapshot, traefik, provider, owner, named) : [],
      )
    : [];
  return [...aliased, ...wwwRouters(snapshot, traefik, provider, host)];
}

/** The Ingress whose `ssl-passthrough` takes the TLS connections for a host. */
export function passthroughOf(
  snapshot: Snapshot,
  traefik: Traefik,
  host: string,
): Ingress | undefined {
  return (
    traefik.settings.nginx &&
    hostFacts(snapshot, traefik, host).ingresses.find((ingress) => isOn(ingress, "ssl-passthrough"))
  );
}
