import type { Ingress } from "@/lib/snapshot/objects";
import { namespaceOf } from "@/lib/snapshot/refs";
import { defaultRuleOf, pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { matcherNamed } from "@/lib/route-kinds/ingress-route/syntax";
import type { Rule } from "@/lib/route-kinds/types";
import {
  annotationsOf,
  certainProblemOf,
  describeProblem,
  isTlsRouter,
  optionOf,
  parseList,
} from "./annotations";
import { quoteMeta } from "@/lib/routing/go/regexp";
import {
  goQuote,
  LAST_RESORT,
  priorityOf,
  regexRule,
  segmentsRule,
  withTwins,
  type PathRule,
  type Router,
} from "../../routers";
import { allOf, ANY_REQUEST, hostIs, type Matcher } from "../../matcher";
import { asTemplate } from "../../templates";
import type { TraefikSettings } from "../../config/settings";
import { CHECKED_VERSION } from "../../config/versions";

interface Syntax {
  v2: boolean;
  quote: (value: string) => string;
}

/** Why the Ingress provider skips an Ingress that it claims. */
function whySkipped(ingress: Ingress, settings: TraefikSettings): string | undefined {
  const problem = certainProblemOf(ingress, settings.release);
  if (problem) return describeProblem(problem);
  return isCrossProviderForbidden(ingress, settings)
    ? `it names a Middleware or TLS option, and namespace ${namespaceOf(ingress)} is not in crossProviderNamespaces`
    : undefined;
}

export function isCrossProviderForbidden(ingress: Ingress, settings: TraefikSettings): boolean {
  return (
    settings.ingress?.crossProviderNamespaces?.includes(namespaceOf(ingress)) === false &&
    Boolean(optionOf(ingress, "router.middlewares") || optionOf(ingress, "router.tls.options"))
  );
}

/** The routers of one Ingress for one of its hosts, which is empty for "any". */
export function ingressRouters(
  ingress: Ingress,
  host: string,
  settings: TraefikSettings,
): Router[] {
  const entryPoints = parseList(optionOf(ingress, "router.entrypoints"));
  const tlsOptions = (isTlsRouter(ingress) && optionOf(ingress, "router.tls.options")) || "default";
  const skipped = whySkipped(ingress, settings);
  const breaksTls = !skipped && tlsOptions !== "default" && !tlsOptions.includes("@");
  const [problem] = annotationsOf(ingress).problems;
  const shared = {
    whyUnknown:
      problem &&
      `${problem.key} is unknown to Traefik ${CHECKED_VERSION}, and this release is newer`,
    caveat:
      tlsOptions === "default"
        ? undefined
        : `TLSOption ${tlsOptions} was not checked. If it is missing, Traefik drops this router.`,
    breaksTls,
    tlsOption: tlsOptions === "default" ? undefined : tlsOptions,
    provider: "kubernetes" as const,
    entryPoints: entryPoints.length > 0 ? entryPoints : undefined,
    tls: isTlsRouter(ingress),
    middlewares: parseList(optionOf(ingress, "router.middlewares")),
    actions: [],
  };
  const badOptions = breaksTls
    ? `TLS option ${tlsOptions} is not written as <namespace>-<name>@kubernetescrd`
    : undefined;
  const whyDropped = (rule: Rule): string | undefined =>
    skipped ?? badOptions ?? (rule.backend ? undefined : "its backend is not a Service");

  const fallback = defaultRuleOf(ingress);
  if (fallback && host === "" && !ingress.spec?.rules?.length) {
    return [
      {
        ...shared,
        rule: fallback,
        backend: fallback.backend,
        text: 'PathPrefix("/")',
        priority: LAST_RESORT,
        matcher: ANY_REQUEST,
        dropped: whyDropped(fallback),
      },
    ];
  }

  const syntax = {
    v2:
      !settings.release.v3Syntax ||
      (optionOf(ingress, "router.rulesyntax") || settings.defaultRuleSyntax) === "v2",
    quote: settings.release.goQuoting ? goQuote : (value: string) => `\`${value}\``,
  };
  const strictWildcard = host.startsWith("*.") && (syntax.v2 || !settings.release.wildcardHosts);
  const hostText = strictWildcard
    ? wildcardText(host, syntax)
    : host && `Host(${syntax.quote(host)})`;

  const hostMatcher: Matcher = strictWildcard
    ? { on: "host", kind: "regex", value: wildcardPattern(host) }
    : host
      ? hostIs(host)
      : ANY_REQUEST;

  const routers = pathRulesOf(ingress)
    .filter((rule) => rule.host === host)
    .map((rule): Router => {
      const {
        text: pathText,
        path,
        dropped,
      } = pathRule(rule, optionOf(ingress, "router.pathmatcher"), syntax, settings);
      const text = [hostText, pathText].filter(Boolean).join(" && ");
      return {
        rule,
        ...shared,
        backend: rule.backend,
        text,
        priority: Number(optionOf(ingress, "router.priority") ?? 0) || priorityOf(text),
        matcher: allOf(hostMatcher, path),
        dropped:
          whyDropped(rule) ?? dropped ?? (text ? undefined : "it has neither a host nor a path"),
      };
    });
  return withTwins(routers, ({ text }) => text);
}

/** A wildcard written as a pattern takes only letters, digits and dashes. */
function wildcardPattern(host: string): string {
  return `^[a-zA-Z0-9-]+${quoteMeta(host.slice(1))}$`;
}

function wildcardText(host: string, { v2, quote }: Syntax): string {
  return `HostRegexp(${quote(v2 ? `{subdomain:[a-zA-Z0-9-]+}${host.slice(1)}` : wildcardPattern(host))})`;
}

export const PATH_MATCHERS = ["Path", "PathPrefix", "PathRegexp"];

export function pathMatcherNamed(written: string): string | undefined {
  return PATH_MATCHERS.find((name) => name === matcherNamed(written));
}

function pathRule(
  { path, pathType }: Rule,
  chosen: string | undefined,
  syntax: Syntax,
  settings: TraefikSettings,
): PathRule {
  if (path === "") return { text: "", path: ANY_REQUEST };
  const matcher =
    pathType === "Exact"
      ? "Path"
      : (pathType === "ImplementationSpecific" && chosen) || "PathPrefix";
  const text = `${matcher}(${syntax.quote(path)})`;
  const is = (name: string): boolean => pathMatcherNamed(matcher) === name;

  if (is("PathRegexp") && !syntax.v2) return regexRule(path, syntax.quote);
  if (!is("Path") && !is("PathPrefix"))
    return {
      text,
      path: ANY_REQUEST,
      dropped: `router.pathmatcher ${matcher} is not a path matcher`,
    };
  const rule: PathRule =
    matcher === "PathPrefix" && settings.ingress?.strictPrefixMatching
      ? segmentsRule(path, syntax.quote)
      : { text, path: { on: "path", kind: is("Path") ? "exact" : "prefix", value: path } };
  if (!path.startsWith("/")) return { ...rule, dropped: "its path does not start with a slash" };
  if (!syntax.v2 || !("on" in rule.path)) return rule;
  const template = asTemplate(rule.path);
  return template
    ? { ...rule, path: template }
    : { ...rule, dropped: "its path is not a valid {name:pattern} template" };
}
