import type { Ingress } from "@/lib/snapshot/objects";
import { namespaceOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { canaryTriggers } from "@/lib/routing/canaries";
import { defineControllerQuery } from "@/lib/routing/controller-query";
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import type { Backend, Rule } from "@/lib/route-kinds/types";
import { patternProblem, quoteMeta } from "@/lib/routing/go/regexp";
import { numberOf, textOf } from "./annotations";
import { canariesIn, primariesOn } from "./ingresses";
import { allOf, anyOf, testsIn, valueTest, type Matcher } from "../../matcher";
import { goQuote, priorityOf, type Router } from "../../routers";
import type { Traefik } from "../../config/settings";
import { nginxUpstream } from "../../upstreams";

export interface Canary {
  ingress: Ingress;
  rule: Rule;
  backend: Backend;
}

export function backendKey({ name, port }: Backend): string {
  return `${name}/${port}`;
}

function pathKey({ source, host, path, pathType }: Rule): string {
  return `${source.namespace}/${host}${path}/${pathType}`;
}

/** A namespace's canaries by the backend of their primary: they split every path that uses it. */
export const canariesByBackend = defineControllerQuery(
  "traefik-canaries",
  (namespace) => namespace,
  (snapshot: Snapshot, traefik: Traefik, namespace: string) => {
    const canaries = new Map<string, Canary>();
    const primaries = new Map<string, { ingress: Ingress; backend: Backend }>();
    const hostsRead = new Set<string>();
    for (const ingress of canariesIn(snapshot, traefik, namespace)) {
      for (const rule of pathRulesOf(ingress)) {
        for (const other of hostsRead.has(rule.host)
          ? []
          : primariesOn(snapshot, traefik, rule.host)) {
          for (const each of pathRulesOf(other)) {
            if (each.host === rule.host && each.backend)
              primaries.set(pathKey(each), { ingress: other, backend: each.backend });
          }
        }
        hostsRead.add(rule.host);
        const { backend } = rule;
        const primary = primaries.get(pathKey(rule));
        if (!primary || !backend || backendKey(backend) === backendKey(primary.backend)) continue;
        if (nginxUpstream(snapshot, traefik.settings, backend, primary.ingress).state === "down")
          continue;
        // Only the oldest canary of a path counts.
        primaries.delete(pathKey(rule));
        canaries.set(backendKey(primary.backend), { ingress, rule, backend });
      }
    }
    return canaries;
  },
);

export function isAttached(
  snapshot: Snapshot,
  traefik: Traefik,
  ingress: Ingress,
  rule: Rule,
): boolean {
  const canaries = canariesByBackend(snapshot, traefik, namespaceOf(ingress));
  return [...canaries.values()].some(
    (canary) =>
      canary.rule.source.name === rule.source.name && pathKey(canary.rule) === pathKey(rule),
  );
}

interface Condition {
  matcher: Matcher;
  text: string;
}

function headerCondition(name: string, value: string): Condition {
  return {
    matcher: valueTest("header", name, value),
    text: `Header(${goQuote(name)}, ${goQuote(value)})`,
  };
}

function patternCondition(name: string, pattern: string): Condition {
  return {
    matcher: valueTest("header", name, pattern, true),
    text: `HeaderRegexp(${goQuote(name)}, ${goQuote(pattern)})`,
  };
}

function conditionsOf(ingress: Ingress): { always: Condition[]; never: Condition[] } {
  const [header, value, pattern, cookie] = [
    "header",
    "header-value",
    "header-pattern",
    "cookie",
  ].map((name) => textOf(ingress, `canary-by-${name}`));
  const optOut = header && !value && !pattern ? headerCondition(header, "never") : undefined;
  const always: Condition[] = [];
  const never: Condition[] = optOut ? [optOut] : [];
  if (header)
    always.push(
      pattern && !value
        ? patternCondition(header, pattern)
        : headerCondition(header, value || "always"),
    );
  if (cookie) {
    const cookieIs = (choice: string): Condition =>
      patternCondition("Cookie", `(^|;\\s*)${quoteMeta(cookie)}=${choice}(;|$)`);
    const optIn = cookieIs("always");
    always.push(
      optOut
        ? {
            matcher: allOf(optIn.matcher, { not: optOut.matcher }),
            text: `(${optIn.text} && !${optOut.text})`,
          }
        : optIn,
    );
    never.push(cookieIs("never"));
  }
  return { always, never };
}

/** The weighted router, and those that a header or cookie selects. Their longer rules rank higher. */
export function withCanary(router: Router, { ingress, rule, backend }: Canary): Router[] {
  const total = Math.max(numberOf(ingress, "canary-weight-total") ?? 0, 100);
  const share = Math.min(Math.max(numberOf(ingress, "canary-weight") ?? 0, 0), total) / total;
  const { always, never } = conditionsOf(ingress);
  const narrowed = (headers: Condition[], target: Partial<Router>): Router[] => {
    const condition = anyOf(headers.map(({ matcher }) => matcher));
    const isInvalid = testsIn(condition).some(
      ({ kind, value }) => kind === "regex" && patternProblem(value),
    );
    if (headers.length === 0 || isInvalid) return [];
    const matcher = allOf(router.matcher, condition);
    const text = `(${router.text}) && (${headers.map((each) => each.text).join(" || ")})`;
    return [{ ...router, ...target, text, priority: priorityOf(text), matcher, auxiliary: true }];
  };
  const canary = { rule, backend, triggers: canaryTriggers((name) => textOf(ingress, name)) };
  return [
    { ...router, canary: { ...canary, share } },
    ...narrowed(always, { canary: { ...canary, share: 1 } }),
    ...narrowed(share > 0 ? never : [], { canary: { ...canary, share: 0 } }),
  ];
}
