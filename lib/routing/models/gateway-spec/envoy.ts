/** What Envoy Gateway's own kinds do, as far as a snapshot keeps their settings. */
import type { Filter } from "@/lib/route-kinds/types";
import { perObject } from "@/lib/shared/collections";
import {
  envoySettingsOf,
  type EnvoyObject,
  type EnvoySettings,
} from "@/lib/snapshot/envoy-settings";
import { namespaceOf, refOf } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { patternProblem, replaceAll } from "../../go/regexp";
import type { Guard, GuardKind } from "../../guards";
import { limit, parseDuration, parseSize, type Limit, type LimitKind } from "../../limits";

const SECONDS_IN = { Second: 1, Minute: 60, Hour: 3_600 };
const LONGEST_PATH = 65_536;
/** We see that they are there, and not whom they let in. */
const UNREAD_LOGINS = ["oidc", "jwt", "apiKeyAuth"];

export interface PolicyEffects {
  guards: Guard[];
  limits: Limit[];
  /** It does nothing else. */
  isWhole: boolean;
}

function guardsIn(
  policy: EnvoyObject,
  { authorization, basicAuth, extAuth, tls }: EnvoySettings,
): Guard[] {
  const values = policy.notes?.guardValues ?? {};
  const guard = (
    kind: GuardKind,
    setting: string,
    shown: Pick<Guard, "value"> | undefined,
  ): Guard => ({
    kind,
    setting,
    ...shown,
    source: { object: refOf(policy), field: ["spec", setting] },
  });
  const named = (
    refs: { kind?: string; namespace?: string; name: string }[],
  ): { value: string } => ({
    value: refs
      .map(
        ({ kind = "Secret", namespace = namespaceOf(policy), name }) =>
          `${kind} ${namespace}/${name}`,
      )
      .sort()
      .join(", "),
  });
  const admitsAll =
    authorization?.defaultAction === "Allow" ||
    values.Allow?.value?.split(", ").includes("0.0.0.0/0");
  return [
    authorization && !admitsAll && guard("allowlist", "authorization", values.Allow),
    authorization?.rules?.some(({ action }) => action === "Deny") &&
      guard("denylist", "authorization", values.Deny),
    basicAuth && guard("password", "basicAuth", named([basicAuth.users])),
    extAuth && guard("external-auth", "extAuth", values.extAuth),
    ...UNREAD_LOGINS.map(
      (name) => name in (policy.spec ?? {}) && guard("external-auth", name, undefined),
    ),
    tls?.clientValidation &&
      guard("client-certificate", "tls", named(tls.clientValidation.caCertificateRefs)),
  ].filter((each) => typeof each === "object");
}

function limitsIn(
  policy: EnvoyObject,
  { timeout, requestBuffer, rateLimit }: EnvoySettings,
): Limit[] {
  const at = (kind: LimitKind, setting: string, amount: number | undefined): Limit[] =>
    amount === undefined
      ? []
      : [
          limit(kind, setting, amount, {
            object: refOf(policy),
            field: ["spec", ...setting.split(".")],
          }),
        ];
  const silence = parseDuration(timeout?.http?.streamIdleTimeout);
  return [
    ...at(
      "connect-timeout",
      "timeout.tcp.connectTimeout",
      parseDuration(timeout?.tcp?.connectTimeout),
    ),
    ...at(
      "request-timeout",
      "timeout.http.requestTimeout",
      parseDuration(timeout?.http?.requestTimeout),
    ),
    ...at("read-timeout", "timeout.http.streamIdleTimeout", silence),
    ...at("send-timeout", "timeout.http.streamIdleTimeout", silence),
    ...at(
      "body-size",
      "requestBuffer.limit",
      requestBuffer && parseSize(String(requestBuffer.limit).replace("i", "")),
    ),
    ...(rateLimit?.local.rules ?? []).flatMap(({ limit: { requests, unit } }) =>
      at("rate", "rateLimit.local", requests / SECONDS_IN[unit]),
    ),
  ];
}

export const effectsOf = perObject((policy: EnvoyObject): PolicyEffects => {
  const { settings, isWhole } = envoySettingsOf(policy);
  return { guards: guardsIn(policy, settings), limits: limitsIn(policy, settings), isWhole };
});

export type RouteFilter = Pick<EnvoySettings, "urlRewrite" | "directResponse">;

/** The HTTPRouteFilter that a filter names, if we know all that it does. */
export function routeFilterOf(snapshot: Snapshot, filter: Filter): RouteFilter | undefined {
  if (filter.type !== "extension" || filter.ref?.kind !== "HTTPRouteFilter") return undefined;
  const found = present(snapshot.get("HTTPRouteFilter", filter.ref.namespace, filter.name));
  return found && readFilter(found);
}

const readFilter = perObject((object: EnvoyObject): RouteFilter | undefined => {
  const { settings, isWhole } = envoySettingsOf(object);
  const pattern = settings.urlRewrite?.path.replaceRegexMatch.pattern;
  return isWhole && !(pattern && patternProblem(pattern)) ? settings : undefined;
});

/** Envoy replaces every match, and names a group as `\1`. */
export function rewrittenBy({ urlRewrite }: RouteFilter, path: string): string {
  if (!urlRewrite) return path;
  const { pattern, substitution } = urlRewrite.path.replaceRegexMatch;
  const template = substitution.replaceAll("$", "$$$$").replace(/\\(\d)/g, "$${$1}");
  return replaceAll(pattern, path, template, LONGEST_PATH) ?? path;
}
