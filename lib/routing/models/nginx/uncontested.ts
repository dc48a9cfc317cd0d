import type { Snapshot } from "@/lib/snapshot/snapshot";
import { literalPrefix } from "../../pcre/sample";
import { hostsOf } from "@/lib/route-kinds";
import { ingressesOnHost } from "@/lib/route-kinds/ingress/lookups";
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import type { Rule } from "@/lib/route-kinds/types";
import { whyUnloadable } from "./directives";
import { isOn, type ParsedIngress } from "./load";
import { FEW_LOCATIONS, regexBreakage } from "./locations";
import type { NginxController } from "./settings";
import { canaryOwner } from "./upstreams";

/** Printable ASCII without a backslash, which nginx reads as it is written. */
const AS_WRITTEN = /^\/[!-[\]-~]*$/;

function stemOf(path: string): string {
  return path.endsWith("/") ? path.slice(0, -1) : path;
}

/**
 * True only if nginx loads every rule of the Ingress and none hides another. Most Ingresses are
 * alone on their hosts and pass, which spares building their servers.
 */
export function isUncontested(
  snapshot: Snapshot,
  controller: NginxController,
  owner: ParsedIngress,
): boolean {
  const { ingress, values, dropped } = owner;
  const rules = pathRulesOf(ingress);
  if (
    dropped ||
    whyUnloadable(owner) ||
    ingress.spec?.defaultBackend ||
    values.has("canary") ||
    values.has("from-to-www-redirect") ||
    rules.length > FEW_LOCATIONS ||
    hostsOf(ingress).some((host) => !host || ingressesOnHost(snapshot, host).items.length !== 1)
  )
    return false;

  const target = values.get("rewrite-target");
  const mayBeRegex = target !== undefined || isOn(owner, "use-regex");
  const mayHide = (other: Rule, { host, path }: Rule): boolean =>
    other.host === host &&
    (stemOf(other.path) === stemOf(path) ||
      (mayBeRegex &&
        other.path !== "/" &&
        path.toLowerCase().startsWith(literalPrefix(other.path))));
  return rules.every((rule) => {
    const { path, backend } = rule;
    if (!backend || !AS_WRITTEN.test(path) || canaryOwner(snapshot, controller, backend))
      return false;
    if (rules.some((other) => other !== rule && mayHide(other, rule))) return false;
    if (!mayBeRegex) return true;
    // An exact root does not replace the server's own, which then comes first.
    if (path === target || (path === "/" && rule.pathType === "Exact")) return false;
    return regexBreakage({ path, exact: false, owner, rule, target }).length === 0;
  });
}
