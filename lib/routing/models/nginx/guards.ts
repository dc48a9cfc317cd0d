import { entryOf } from "@/lib/shared/collections";
import { loginUrlValue, rangesValue, type GuardValue } from "@/lib/snapshot/guard-values";
import { annotationPath, namespaceOf, refOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { HIDDEN_VALUE } from "@/lib/snapshot/trim";
import { parseBool } from "../../flags";
import type { Guard, GuardKind, RuleGuards } from "../../guards";
import { allowsEveryone } from "../../ranges";
import type { Request } from "../../types";
import type { Rule } from "@/lib/route-kinds/types";
import type { ParsedIngress } from "./load";
import type { Location } from "./locations";
import { locationsOf } from "./read";
import { serverOf, type Server } from "./server";
import type { NginxController, NginxSettings } from "./settings";

const GUARD_ANNOTATIONS: Record<string, GuardKind> = {
  "auth-url": "external-auth",
  "auth-type": "password",
  "auth-tls-secret": "client-certificate",
  "auth-tls-match-cn": "client-certificate",
  "allowlist-source-range": "allowlist",
  "whitelist-source-range": "allowlist",
  "denylist-source-range": "denylist",
  "limit-rps": "rate-limit",
  "limit-rpm": "rate-limit",
  "limit-connections": "rate-limit",
  "enable-modsecurity": "firewall",
};

const GUARD_SETTINGS: Record<string, GuardKind> = {
  "global-auth-url": "external-auth",
  "whitelist-source-range": "allowlist",
  "denylist-source-range": "denylist",
  "block-cidrs": "denylist",
  "block-user-agents": "header-filter",
  "block-referers": "header-filter",
  "enable-modsecurity": "firewall",
};

/** The guard that an annotation asks for. None when its value lets everyone in. */
export function guardKindOf(name: string, value: string): GuardKind | undefined {
  const kind = entryOf(GUARD_ANNOTATIONS, name);
  const isOff =
    value.trim() === "" ||
    (kind === "allowlist" && allowsEveryone(value)) ||
    (kind === "rate-limit" && Number(value) <= 0) ||
    (kind === "firewall" && !parseBool(value));
  return isOff ? undefined : kind;
}

/** What decides whom an annotation's guard lets in. `textOf` reads the Ingress's annotations. */
export function guardValueOf(
  name: string,
  namespace: string,
  textOf: (name: string) => string | undefined,
): GuardValue {
  const text = textOf(name)?.trim() ?? "";
  if (name === "auth-url") {
    const signIn = textOf("auth-signin")?.trim();
    return { ...loginUrlValue(text), ...(signIn && { signIn: loginUrlValue(signIn) }) };
  }
  if (name.endsWith("-source-range")) return rangesValue(text);
  if (name !== "auth-type" && name !== "auth-tls-secret") return { value: text };
  const secret = name === "auth-type" ? (textOf("auth-secret")?.trim() ?? "") : text;
  return { value: `Secret ${secret.includes("/") ? secret : `${namespace}/${secret}`}` };
}

/** Those that one Ingress's usable annotations ask for, wherever they end up applying. */
export function guardsAskedBy(
  { prefix }: NginxSettings,
  { ingress, values }: ParsedIngress,
): Guard[] {
  if (!Object.keys(GUARD_ANNOTATIONS).some((name) => values.has(name))) return [];
  const isOptional = /^(off|optional)/.test(values.get("auth-tls-verify-client") ?? "");
  return [...values].flatMap(([setting, value]) => {
    const kind = guardKindOf(setting, value);
    if (!kind || (setting === "auth-tls-secret" && isOptional)) return [];
    const source = { object: refOf(ingress), field: annotationPath(`${prefix}/${setting}`) };
    const shown = guardValueOf(setting, namespaceOf(ingress), (name) => values.get(name));
    return [{ kind, setting, ...shown, source }];
  });
}

/** Whether an Ingress's own annotation replaces, or turns off, a setting of the ConfigMap. */
function overrides(owner: ParsedIngress | undefined, key: string): boolean {
  // Only a location with an owner gets these defaults, because the annotation parsers apply them.
  if (!owner) return key === "global-auth-url" || key.endsWith("-source-range");
  const { values } = owner;
  if (key === "global-auth-url")
    return values.has("auth-url") || parseBool(values.get("enable-global-auth")) === false;
  return (
    values.has(key) || (key === "whitelist-source-range" && values.has("allowlist-source-range"))
  );
}

function controllerGuards(
  { config, configMap, guardValues }: NginxSettings,
  owner: ParsedIngress | undefined,
  own: Guard[],
): Guard[] {
  if (!configMap || !Object.values(config).includes(HIDDEN_VALUE)) return [];
  // nginx inherits the outer allow and deny rules only into a location that has none.
  const hasRanges =
    own.some(({ kind }) => kind === "denylist") ||
    ["allowlist-source-range", "whitelist-source-range"].some((name) => owner?.values.has(name)) ||
    Boolean(owner && (config["whitelist-source-range"] || config["denylist-source-range"]));
  return Object.entries(GUARD_SETTINGS).flatMap(([setting, kind]) => {
    if (config[setting] !== HIDDEN_VALUE) return [];
    const shown = guardValues?.[setting];
    if (
      (kind === "allowlist" && allowsEveryone(shown?.value ?? "")) ||
      overrides(owner, setting) ||
      (setting === "block-cidrs" && hasRanges)
    )
      return [];
    return [{ kind, setting, ...shown, source: { object: configMap, field: ["data", setting] } }];
  });
}

/** The guards in force on one location, from its Ingress, its host and the controller's ConfigMap. */
export function guardsAt(
  settings: NginxSettings,
  server: Server,
  { owner, path }: Location,
  scheme: Request["scheme"],
): Guard[] {
  if (server.passthrough && scheme === "https") return [];
  const isOfHost = ({ kind }: Guard): boolean => kind === "client-certificate";
  const own = owner ? guardsAskedBy(settings, owner).filter((guard) => !isOfHost(guard)) : [];
  // Plain HTTP has no certificate to verify.
  const ofHost = (server.clientCaFrom ? guardsAskedBy(settings, server.clientCaFrom) : []).filter(
    (guard) => isOfHost(guard) && scheme === "https",
  );
  const needsNoLogin = (settings.config["no-auth-locations"] ?? "/.well-known/acme-challenge")
    .split(",")
    .some((prefix) => prefix.trim() !== "" && path.startsWith(prefix.trim()));
  const guards = [...ofHost, ...own, ...controllerGuards(settings, owner, own)].filter(
    ({ kind }) => !needsNoLogin || (kind !== "password" && kind !== "external-auth"),
  );
  return owner?.values.get("satisfy") === "any" ? underSatisfyAny(settings, owner, guards) : guards;
}

/** The list of allowed addresses that applies to an Ingress, even one that holds every address. */
export function allowedRanges(
  { guardValues }: NginxSettings,
  { values }: ParsedIngress,
): string | undefined {
  return (
    values.get("allowlist-source-range") ??
    values.get("whitelist-source-range") ??
    guardValues?.["whitelist-source-range"]?.value
  );
}

/** `satisfy any` lets in whoever passes one check of nginx's access phase. */
function underSatisfyAny(settings: NginxSettings, owner: ParsedIngress, guards: Guard[]): Guard[] {
  const isLogin = ({ kind }: Guard): boolean => kind === "password" || kind === "external-auth";
  if (!guards.some(isLogin)) return guards;
  const allowed = allowedRanges(settings, owner);
  const ofAddresses = guards.filter(({ kind }) => kind === "allowlist" || kind === "denylist");
  // A login overrides a refused address, and an address that is not refused needs no login once allowed.
  const kept = guards.filter((guard) =>
    allowed === undefined
      ? !ofAddresses.includes(guard)
      : ofAddresses.length > 0 || !isLogin(guard),
  );
  const ways = kept.filter((guard) => isLogin(guard) || ofAddresses.includes(guard));
  return kept.map((guard) =>
    ways.length > 1 && ways.includes(guard) ? { ...guard, isAlternative: true } : guard,
  );
}

/** auth-tls-match-cn tests the name even where nginx asks for no certificate, and then refuses all. */
export function refusesEveryName({ clientCaFrom }: Server, scheme: Request["scheme"]): boolean {
  const values = clientCaFrom?.values;
  return (
    values?.has("auth-tls-match-cn") === true &&
    (scheme === "http" || values.get("auth-tls-verify-client") === "off")
  );
}

const SNIPPETS = ["configuration-snippet", "auth-snippet", "modsecurity-snippet"];

export function whyGuardsUnseen(
  { customisation }: NginxSettings,
  server: Server,
  { owner }: Location,
): string | undefined {
  const hasSnippet = server.snippetFrom ?? SNIPPETS.some((name) => owner?.values.has(name));
  const raw = customisation ?? (hasSnippet ? "a snippet" : undefined);
  return raw && `We do not run ${raw}.`;
}

/** Over HTTPS. Undefined when the controller does not serve the rule. */
export function nginxGuardsOf(
  snapshot: Snapshot,
  controller: NginxController,
  rule: Rule,
): RuleGuards | undefined {
  const { settings, assumptions } = controller;
  const server = serverOf(snapshot, controller, rule.host);
  const location = server && locationsOf(server, rule)[0];
  if (!server || !location || server.forbiddenBy || location.owner?.denied) return undefined;
  return {
    guards: guardsAt(settings, server, location, "https"),
    unseen: settings.certain ? whyGuardsUnseen(settings, server, location) : assumptions[0],
  };
}
