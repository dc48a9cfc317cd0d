import { rulesNaming } from "@/lib/route-kinds";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { defineControllerQuery } from "../../controller-query";
import { defaultRuleOf, pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { describeRule, ruleKey } from "../../rules";
import { hostsOf } from "@/lib/route-kinds";
import { ingressesOnHost } from "@/lib/route-kinds/ingress/lookups";
import type { Rule } from "@/lib/route-kinds/types";
import { whyUnloadable } from "./directives";
import { isOn, loadAll, type ParsedIngress } from "./load";
import { arrangeLocations, pathAsCompiled, type Arrangement, type Location } from "./locations";
import type { NginxController } from "./settings";
import { canaryIngresses, canaryOwner } from "./upstreams";

/** One `server` block. The host "" is the catch-all. */
export interface Server extends Arrangement {
  host: string;
  /** Before sorting and splitting, which is the order that canaries are merged in. */
  declared: Location[];
  /** Rules that lost to an older one with the same path and type, by rule key. */
  discarded?: Map<string, Rule>;
  ingresses: ParsedIngress[];
  aliases: string[];
  hasTls: boolean;
  redirectsWww: boolean;
  passthrough: boolean;
  /** The first Ingress with a server-snippet, and the first whose client-certificate Secret is unusable. */
  snippetFrom?: ParsedIngress;
  forbiddenBy?: ParsedIngress;
  /** The first Ingress with an auth-tls-secret, whose certificate settings hold for the whole host. */
  clientCaFrom?: ParsedIngress;
}

function namesHost(snapshot: Snapshot, controller: NginxController, host: string): boolean {
  return loadAll(snapshot, controller, ingressesOnHost(snapshot, host).items).some(
    (loaded) => !isOn(loaded, "canary"),
  );
}

export const serverOf = defineControllerQuery(
  "nginx-server",
  (host: string) => host,
  (snapshot: Snapshot, controller: NginxController, host: string): Server | undefined => {
    const onHost = loadAll(snapshot, controller, ingressesOnHost(snapshot, host).items);
    const ingresses = onHost.filter((loaded) => !isOn(loaded, "canary"));
    const [oldest] = ingresses;
    if (host !== "" && !oldest) return undefined;

    const declared = [host === "" || !oldest ? catchAllRoot(ingresses) : implicitRoot(oldest)];
    const firstByPath = new Map(declared.map((location) => [location.path, location]));
    let discarded: Server["discarded"];
    for (const [owner, rule] of rulesFor(snapshot, controller, host, onHost)) {
      if (!rule.backend || canaryOwner(snapshot, controller, rule.backend)) continue;
      const location: Location = {
        path: pathAsCompiled(controller.settings, rule.path),
        exact: rule.pathType === "Exact",
        owner,
        rule,
        target: owner.values.get("rewrite-target"),
        implicit: undefined,
      };
      // The controller compares only with the first location of the same path.
      const first = firstByPath.get(location.path);
      if (first?.exact !== location.exact) {
        declared.push(location);
        if (!first) firstByPath.set(location.path, location);
      } else if (first.implicit) Object.assign(first, location);
      else if (first.rule) (discarded ??= new Map()).set(ruleKey(rule), first.rule);
    }

    const { locations, regexCause, breakages } = arrangeLocations(controller.settings, declared);
    const wwwRule = declared.find(
      ({ owner, implicit, rule }) =>
        !implicit && !rule?.isDefault && isOn(owner, "from-to-www-redirect"),
    )?.rule;
    if (wwwRule && host.startsWith("*.")) {
      const reason = `from-to-www-redirect on ${describeRule(wwwRule)} asks for the server name www.${host}, which nginx refuses`;
      breakages.push({ cause: "www", rule: wwwRule, reason });
    }

    for (const { owner, rule } of declared) {
      const reason = whyUnloadable(owner);
      if (rule && reason) breakages.push({ cause: "annotation", rule, reason });
    }

    const withRules = ingresses.filter(({ ingress }) => hostsOf(ingress).includes(host));
    // Certificate settings are taken from rules with paths, those of a canary included.
    const withPaths = onHost.filter(({ ingress }) =>
      ingress.spec?.rules?.some((rule) => (rule.host ?? "") === host && (rule.http || host === "")),
    );
    const aliases = withRules
      .find(({ values }) => values.has("server-alias"))
      ?.values.get("server-alias");
    return {
      host,
      declared,
      discarded,
      ingresses,
      locations,
      regexCause,
      breakages,
      aliases:
        aliases
          ?.split(",")
          .map((alias) => alias.trim())
          .filter(Boolean) ?? [],
      hasTls: host !== "" && withRules.some(({ ingress }) => ingress.spec?.tls?.length),
      redirectsWww: wwwRule !== undefined,
      passthrough:
        controller.settings.allowsPassthrough &&
        withRules.some((loaded) => isOn(loaded, "ssl-passthrough")),
      snippetFrom: withRules.find(({ values }) => values.has("server-snippet")),
      forbiddenBy: withPaths.find(({ forbidden }) => forbidden),
      clientCaFrom: withPaths.find(({ values }) => values.has("auth-tls-secret")),
    };
  },
);

/** Unmatched paths carry the annotations of the oldest Ingress that names the host. */
function implicitRoot(owner: ParsedIngress): Location {
  const fallback = defaultRuleOf(owner.ingress);
  return {
    path: "/",
    exact: false,
    owner,
    rule: fallback?.backend && fallback,
    target: owner.values.get("rewrite-target"),
    implicit: true,
  };
}

/** An Ingress with only a default backend takes it for good, without its rewrites and redirects. */
function catchAllRoot(ingresses: ParsedIngress[]): Location {
  const owner = ingresses.find(
    ({ ingress }) => !ingress.spec?.rules?.length && defaultRuleOf(ingress)?.backend,
  );
  if (!owner) return { path: "/", exact: false, implicit: true };
  return { path: "/", exact: false, owner, rule: defaultRuleOf(owner.ingress), bare: true };
}

function* rulesFor(
  snapshot: Snapshot,
  controller: NginxController,
  host: string,
  onHost: ParsedIngress[],
): Generator<[ParsedIngress, Rule]> {
  for (const loaded of onHost) {
    for (const rule of rulesNaming(loaded.ingress, host)) if (!rule.isDefault) yield [loaded, rule];
  }
  if (host !== "") return;
  // A canary makes no server, so its paths fall to the catch-all if their upstream is an ordinary one.
  for (const loaded of canaryIngresses(snapshot, controller)) {
    for (const rule of pathRulesOf(loaded.ingress)) {
      if (rule.host !== "" && !namesHost(snapshot, controller, rule.host)) yield [loaded, rule];
    }
  }
}
