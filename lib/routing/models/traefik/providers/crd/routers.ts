import {
  routeAlternativesOf,
  type RouteAlternative,
} from "@/lib/route-kinds/ingress-route/adapter";
import { describeExpression, parseRule } from "@/lib/route-kinds/ingress-route/syntax";
import { groupBy, perObject } from "@/lib/shared/collections";
import type { IngressRoute } from "@/lib/snapshot/objects";
import { hasPlaceholder } from "@/lib/snapshot/placeholders";
import { describe, keyOf, nameOf, namespaceOf, qualifiedName } from "@/lib/snapshot/refs";
import { defineIndex, type Snapshot } from "@/lib/snapshot/snapshot";
import type { CrdProvider, Traefik } from "../../config/settings";
import { allOf, ANY_REQUEST, hostIs, type Matcher } from "../../matcher";
import { priorityOf, withTwins, type Problem, type Router } from "../../routers";
import { DEFAULT_TLS_OPTION, tlsOptionNamed } from "../../tls-options";
import { qualify, sortOut, stageOfFilter, whyOutOfReach } from "./references";
import { compile, syntaxOf } from "./rules";

const byParent = defineIndex({
  id: "ingressroute-parent",
  kind: "IngressRoute",
  keys: (route) =>
    (route.spec?.parentRefs ?? []).map(({ name, namespace }) =>
      qualifiedName({ name, namespace: namespace || namespaceOf(route) }),
    ),
});

const alternativesByHost = perObject((route: IngressRoute) =>
  groupBy(routeAlternativesOf(route), ({ rule }) => rule.host),
);

/** It is tried only for the requests that its parent has matched. */
export function isNested({ settings }: Traefik, { spec }: IngressRoute): boolean {
  return settings.release.nestsRouters && Boolean(spec?.parentRefs?.length);
}

export function parentProblemsOf(
  snapshot: Snapshot,
  crd: CrdProvider,
  route: IngressRoute,
): Problem[] {
  return (route.spec?.parentRefs ?? []).flatMap((parent, position): Problem | [] => {
    const field = ["spec", "parentRefs", position];
    const namespace = parent.namespace || namespaceOf(route);
    const reason = `its parent IngressRoute ${namespace}/${parent.name} does not exist`;
    return (
      whyOutOfReach(crd, namespaceOf(route), "IngressRoute", parent, field) ??
      (snapshot.get("IngressRoute", namespace, parent.name).state === "absent"
        ? { cause: "parent", effect: "skips", reason, field }
        : [])
    );
  });
}

type TlsFacts = Pick<Router, "tls" | "tlsOption" | "breaksTls" | "caveat" | "problems">;

function tlsOf(
  snapshot: Snapshot,
  { settings }: Traefik,
  crd: CrdProvider,
  route: IngressRoute,
): TlsFacts {
  const { name, namespace } = route.spec?.tls?.options ?? {};
  if (!name) return { tls: route.spec?.tls !== undefined };
  const field = ["spec", "tls", "options"];
  const refusal = whyOutOfReach(crd, namespaceOf(route), "TLSOption", { name, namespace }, field);
  if (refusal) return { tls: true, problems: [refusal] };

  const tlsOption = qualify(crd, namespaceOf(route), { name, namespace });
  const found = tlsOptionNamed(snapshot, settings, tlsOption);
  if (found.state === "present") return { tls: true, tlsOption };
  if (found.state === "unseen" || hasPlaceholder(name)) {
    const caveat = `TLSOption ${name} was not checked. If it is missing, Traefik drops this router.`;
    return { tls: true, tlsOption, caveat };
  }
  const reason =
    name === DEFAULT_TLS_OPTION
      ? "it names the TLSOption default, which applies only where none is named"
      : `Traefik has no TLSOption ${tlsOption}`;
  const problems: Problem[] = [{ cause: "tls-option", effect: "drops", reason, field }];
  return { tls: true, tlsOption, breaksTls: true, problems };
}

type RuleFacts = Pick<Router, "text" | "matcher" | "problems" | "whyUnknown" | "caveat">;

function ruleOf(traefik: Traefik, { rule, written, terms = [] }: RouteAlternative): RuleFacts {
  const { match = "", kind } = written;
  const { release } = traefik.settings;
  // A rule that Traefik refuses is still shown to the requests that it was meant for.
  const meant: Matcher = allOf(
    rule.host ? hostIs(rule.host) : ANY_REQUEST,
    rule.path.startsWith("/") && rule.pathType !== "RegularExpression"
      ? { on: "path", kind: "prefix", value: rule.path.replace(/\{.*/s, "") }
      : ANY_REQUEST,
  );
  const refused = (reason: string, key = "match"): Problem[] => [
    {
      cause: "rule",
      effect: key === "match" ? "drops" : "skips",
      reason,
      field: [...rule.field, key],
    },
  ];
  const parsed = parseRule(match);
  if (parsed.state !== "parsed") {
    const unread = { text: `routes[${rule.field[2]}]`, matcher: meant };
    if (parsed.state === "too-large")
      return { ...unread, whyUnknown: `we do not read its rule, since ${parsed.problem}` };
    return hasPlaceholder(match.replace(/`[^`]*`/g, ""))
      ? { ...unread, whyUnknown: "its rule holds a placeholder" }
      : { ...unread, problems: refused(`its rule does not parse: ${parsed.problem}`) };
  }

  const text = describeExpression(parsed.expression);
  if (kind && kind !== "Rule")
    return { text, matcher: meant, problems: refused(`its kind is ${kind}, not Rule`, "kind") };
  const { syntax, isGuess } = syntaxOf(traefik, written);
  const whole = compile(parsed.expression, syntax, release);
  if (typeof whole === "string")
    return { text, matcher: meant, problems: refused(`its rule is not valid: ${whole}`) };
  return {
    text,
    matcher: allOf(...terms.map((term) => compile(term, syntax, release) as Matcher)),
    caveat: isGuess && "The rule is in the v2 syntax, so we assume a Traefik that reads it so.",
  };
}

/** The routers of one IngressRoute for one of its hosts, which is empty for "any". */
export function crdRouters(
  snapshot: Snapshot,
  traefik: Traefik,
  route: IngressRoute,
  host: string,
): Router[] {
  const { crd, release } = traefik.settings;
  if (!crd) return [];
  const tls = tlsOf(snapshot, traefik, crd, route);
  const children = release.nestsRouters ? snapshot.find(byParent, nameOf(route)) : undefined;
  const [child] = children?.items ?? [];
  const matches = new Map<Router, string>();

  const routers = (alternativesByHost(route).get(host) ?? []).map((alternative): Router => {
    const { rule, written } = alternative;
    const { match = "", priority, services = [] } = written;
    const own = ruleOf(traefik, alternative);
    const { stages, problems } = sortOut(
      (rule.filters ?? []).flatMap((filter) => stageOfFilter(crd, namespaceOf(route), filter)),
    );
    const handsOn = child
      ? `it hands requests on to ${describe(child)}, and nested routers are not modelled`
      : services.length === 0 && children?.unseen
        ? "it has no service, and may hand requests on to an IngressRoute out of sight"
        : undefined;
    if (services.length === 0 && !handsOn)
      problems.push({
        cause: "no-service",
        effect: "drops",
        reason: "it has no service",
        field: rule.field,
      });
    if ((priority ?? 0) >= 2 ** 63) {
      const reason = "its priority is above the highest that Traefik allows";
      problems.push({ cause: "rule", effect: "drops", reason, field: [...rule.field, "priority"] });
    }
    const router: Router = {
      provider: "kubernetescrd",
      ...tls,
      ...own,
      rule,
      priority: priority || priorityOf(match),
      family: `${keyOf(route)}/${rule.field[2]}`,
      entryPoints: route.spec?.entryPoints?.length ? route.spec.entryPoints : undefined,
      middlewares: stages,
      actions: handsOn ? [{ type: "unknown", label: "this router", reason: handsOn }] : [],
      services: handsOn ? [] : services,
      caveat: own.caveat ?? tls.caveat,
      problems: [...(own.problems ?? []), ...problems, ...(tls.problems ?? [])],
    };
    matches.set(router, match);
    return router;
  });
  return withTwins(routers, (router) => `${router.rule?.alternative} ${matches.get(router)}`);
}
