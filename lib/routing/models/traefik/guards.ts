import { entryOf, uniqueBy } from "@/lib/shared/collections";
import { annotationPath, namespaceOf, refKey, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Guard, GuardKind, RuleGuards } from "../../guards";
import { allowsEveryone } from "../../ranges";
import { guardKindOf, guardValueOf } from "../nginx";
import { hostsOf, type RouteObject } from "@/lib/route-kinds";
import type { Rule } from "@/lib/route-kinds/types";
import type { Action } from "./middlewares/actions";
import { parseList } from "./providers/ingress/annotations";
import { allActionsOf, joins, load, loadMiddlewares } from "./loading";
import { resolveChain } from "./middlewares/chain";
import { NGINX_PREFIX, textOf } from "./providers/nginx/annotations";
import { assumedTraefik, type Traefik, type TraefikSettings } from "./config/settings";
import { isNested } from "./providers/crd/routers";
import type { Router } from "./routers";
import { DEFAULT_TLS_OPTION, tlsOptionNamed } from "./tls-options";
import { routersOfRule, tableOf } from "./table";

const MIDDLEWARE_GUARDS: Record<string, GuardKind> = {
  basicAuth: "password",
  digestAuth: "password",
  forwardAuth: "external-auth",
  ipAllowList: "allowlist",
  ipWhiteList: "allowlist",
  rateLimit: "rate-limit",
  inFlightReq: "rate-limit",
};

/** What the Middlewares that a `router.middlewares` annotation names would guard, under any Traefik. */
export function middlewareGuardKinds(snapshot: Snapshot, references: string): GuardKind[] {
  const { actions } = resolveChain(snapshot, assumedTraefik().settings, parseList(references));
  return actions.flatMap(
    ({ type, label }) => (type === "guard" && entryOf(MIDDLEWARE_GUARDS, label)) || [],
  );
}

function middlewareGuard(snapshot: Snapshot, type: string, object: ObjectRef): Guard[] {
  const kind = entryOf(MIDDLEWARE_GUARDS, type);
  const { spec, notes } = present(snapshot.get("Middleware", object.namespace, object.name)) ?? {};
  const secret = (spec?.basicAuth ?? spec?.digestAuth)?.secret;
  const shown = secret
    ? { value: `Secret ${object.namespace}/${secret}` }
    : notes?.guardValues?.[type];
  if (!kind || (kind === "allowlist" && allowsEveryone(shown?.value ?? ""))) return [];
  return [{ kind, setting: type, ...shown, source: { object, field: ["spec", type] } }];
}

/** A guard comes from a Middleware, or from an annotation that the NGINX provider reads. */
export function guardFrom(
  snapshot: Snapshot,
  route: RouteObject | undefined,
  { type, label, object }: Action,
): Guard[] {
  if (type !== "guard") return [];
  if (object) return middlewareGuard(snapshot, label, object);
  if (route?.kind !== "Ingress") return [];
  const written = (name: string): string | undefined => textOf(route, name);
  const kind = guardKindOf(label, written(label) ?? "");
  const isOptional =
    label === "auth-tls-secret" && /^(off|optional)/.test(written("auth-tls-verify-client") ?? "");
  if (!kind || isOptional) return [];
  const source = { object: refOf(route), field: annotationPath(NGINX_PREFIX + label) };
  return [{ kind, setting: label, ...guardValueOf(label, namespaceOf(route), written), source }];
}

/** The router's own TLSOption, or else the default one, may ask for a client certificate. */
export function tlsGuardsOf(
  snapshot: Snapshot,
  settings: TraefikSettings,
  router: Router,
): RuleGuards {
  if (!router.tls && !settings.entryPoints.some((each) => each.tls && joins(router, each)))
    return { guards: [] };
  const found = tlsOptionNamed(snapshot, settings, router.tlsOption ?? DEFAULT_TLS_OPTION);
  if (found.state !== "present")
    return {
      guards: [],
      unseen: router.tlsOption && `TLSOption ${router.tlsOption} is not in sight.`,
    };
  const { clientAuthType, secretNames = [] } = found.value.spec?.clientAuth ?? {};
  const value =
    clientAuthType === "RequireAnyClientCert"
      ? "any certificate"
      : secretNames
          .map((name) => `Secret ${namespaceOf(found.value)}/${name}`)
          .sort()
          .join(", ");
  const source = { object: refOf(found.value), field: ["spec", "clientAuth"] };
  return {
    guards: clientAuthType?.startsWith("Require")
      ? [{ kind: "client-certificate", setting: "clientAuth", value, source }]
      : [],
  };
}

/** Those on any of the rule's entry points. Undefined when Traefik does not serve the rule. */
export function traefikGuardsOf(
  snapshot: Snapshot,
  traefik: Traefik,
  route: RouteObject,
  rule: Rule,
): RuleGuards | undefined {
  const { settings, assumptions } = traefik;
  if (route.kind === "IngressRoute" && isNested(traefik, route))
    return { guards: [], unseen: "We do not model nested routers." };
  const host = rule.isDefault ? (hostsOf(route)[0] ?? "") : rule.host;
  const routers = routersOfRule(tableOf(snapshot, traefik, host), rule);
  const served = routers.flatMap((router) =>
    [undefined, ...settings.entryPoints.filter((each) => joins(router, each))].flatMap(
      (entryPoint) => {
        const whole = load(snapshot, settings, router, entryPoint);
        // A missing Service guards nothing: the rule is served as soon as it appears.
        const actions =
          "dropped" in whole
            ? loadMiddlewares(snapshot, settings, router, entryPoint)
            : allActionsOf(whole);
        return "dropped" in actions ? [] : [actions];
      },
    ),
  );
  if (served.length === 0) return undefined;

  const actions = served.flat();
  const tls = routers.map((router) => tlsGuardsOf(snapshot, settings, router));
  const unknown = actions.find(
    ({ type, label }) => type === "unknown" && label !== "custom-headers",
  );
  const unseen = unknown
    ? `We do not know what ${unknown.label} does.`
    : tls.find((each) => each.unseen)?.unseen;
  return {
    guards: uniqueBy(
      [
        ...actions.flatMap((action) => guardFrom(snapshot, route, action)),
        ...tls.flatMap(({ guards }) => guards),
      ],
      ({ setting, source }) => `${setting} ${refKey(source.object)}`,
    ),
    unseen: settings.certain ? unseen : assumptions[0],
  };
}
