import { standInTraefik } from "@/lib/diagnosis/migration";
import type { RouteObject } from "@/lib/route-kinds";
import { GATEWAY_GROUP, parentsOf } from "@/lib/route-kinds/gateway-api/route";
import { isClaimedBy } from "@/lib/routing/claims";
import { runningControllers } from "@/lib/routing/controllers";
import {
  classOf,
  isGatewayRoute,
  TRAEFIK_GATEWAY_CONTROLLER,
  usualControllerOf,
  type Gateway,
} from "@/lib/routing/gateway-api";
import { dialectOf } from "@/lib/routing/models/gateway-spec";
import {
  CHECKED_VERSION,
  isTraefik,
  usualArrivalsOf,
  type Traefik,
} from "@/lib/routing/models/traefik";
import { UserError } from "@/lib/shared/errors";
import { listOf } from "@/lib/shared/text";
import { updateTo } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import type { KubeObject } from "@/lib/snapshot/objects";
import { describe, nameOf, refOf, sameRef } from "@/lib/snapshot/refs";
import { listAll, present, type Snapshot } from "@/lib/snapshot/snapshot";
import { originOf } from "./output";
import type { Scheme } from "./site";
import type { MigrateOptions, TargetName } from "./types";

export interface Target {
  name: TargetName;
  title: string;
  /** Whose own kinds fill in where the standard has nothing. */
  extension?: "envoy" | "traefik";
  /** Missing where we do not know how the implementation reads and ranks a pattern. */
  regexRank?: "before-prefixes" | "last";
  traefik?: Traefik;
  /** Traefik's, by the scheme that reaches them. */
  entryPoints?: Partial<Record<Scheme, Traefik["settings"]["entryPoints"][number]>>;
  gatewayClass?: string;
  gateway?: Gateway;
  /** Why nothing can be converted for it. */
  obstacle?: string;
  /** What the proof needs and is not in sight. */
  standIns: KubeObject[];
  notes: string[];
}

const ASSUMED_CLASS = "eg";

const badOptions = (message: string): UserError => new UserError("bad-request", message);

type TraefikFacts = Required<Pick<Target, "traefik" | "entryPoints" | "standIns" | "notes">> &
  Pick<Target, "extension" | "regexRank" | "obstacle">;

function findTraefik(snapshot: Snapshot, provider: "crd" | "gateway"): TraefikFacts {
  const running = (view: Snapshot): Traefik[] => runningControllers(view).items.filter(isTraefik);
  const standIns =
    running(snapshot).length > 0 ? [] : [standInTraefik({ "providers.kubernetesgateway": "true" })];
  const all = running(standIns[0] ? snapshot.overlay(standIns.map(updateTo)) : snapshot);
  const traefik = all.find(({ settings }) => settings[provider]) ?? (all[0] as Traefik);
  const { settings, name } = traefik;
  const { http, https } = usualArrivalsOf(snapshot, settings);
  const obstacles = [
    !settings.release.v3Syntax && `${name} is too old for these routes. Upgrade it to Traefik 3.`,
    !settings[provider] &&
      `${name} does not read these routes. Turn on its providers.kubernetes${provider === "crd" ? "CRD" : "Gateway"}.`,
    https?.tlsEndsInFront &&
      `The load balancer of ${name} ends TLS, so its routes cannot tell HTTP from HTTPS. Let Traefik end TLS.`,
    !http && !https && `We cannot tell which entry points of ${name} take ports 80 and 443.`,
  ];
  return {
    traefik,
    entryPoints: { http: http?.entryPoint, https: https?.entryPoint },
    extension: settings.crd && "traefik",
    regexRank: "before-prefixes",
    obstacle: obstacles.find(Boolean) || undefined,
    standIns,
    notes: [
      ...(standIns[0]
        ? [`No Traefik is in sight, so ${CHECKED_VERSION} with its chart's defaults is assumed.`]
        : []),
      ...(all.length > 1 ? [`Several Traefiks run here. The routes are for ${name}.`] : []),
      ...traefik.assumptions,
    ],
  };
}

function findGateway(snapshot: Snapshot, written: string): Gateway {
  const [, namespace, name] = /^([^/]+)\/([^/]+)$/.exec(written) ?? [];
  if (!name) throw badOptions("Name the Gateway as NAMESPACE/NAME.");
  const found = snapshot.get("Gateway", namespace, name);
  if (found.state === "present") return found.value;
  const known = listAll(snapshot, "Gateway").items.map(nameOf);
  const why = found.state === "unseen" ? `is not in sight: ${found.reason}` : "does not exist.";
  const hint = known.length > 0 ? ` The choices are ${listOf(known, 10)}.` : "";
  throw new UserError("not-found", `Gateway ${written} ${why}${hint}`);
}

function chooseClass(snapshot: Snapshot, wanted: string | undefined): string {
  const { items, unseen } = listAll(snapshot, "GatewayClass");
  const names = items.map(nameOf);
  if (wanted === undefined && names.length > 1)
    throw badOptions(`Choose a GatewayClass or a Gateway. The classes are ${listOf(names, 10)}.`);
  if (wanted === undefined) return names[0] ?? ASSUMED_CLASS;
  if (!/^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/.test(wanted))
    throw badOptions(`${JSON.stringify(wanted.slice(0, 300))} is not a name for a GatewayClass.`);
  if (!unseen && names.length > 0 && !names.includes(wanted))
    throw new UserError(
      "not-found",
      `GatewayClass ${wanted} does not exist. The choices are ${listOf(names, 10)}.`,
    );
  return wanted;
}

function gatewayTarget(snapshot: Snapshot, options: MigrateOptions): Target {
  const gateway =
    options.gateway === undefined ? undefined : findGateway(snapshot, options.gateway);
  const gatewayClass = gateway
    ? classOf(snapshot, gateway).className
    : chooseClass(snapshot, options.gatewayClass);
  const found = present(snapshot.get("GatewayClass", undefined, gatewayClass));
  const controllerName =
    found?.spec?.controllerName ?? usualControllerOf(gatewayClass) ?? "an unknown implementation";
  const dialect = dialectOf(controllerName);
  const own =
    controllerName === TRAEFIK_GATEWAY_CONTROLLER ? findTraefik(snapshot, "gateway") : undefined;
  const product = own ? "Traefik" : (dialect?.name ?? controllerName);
  const standIn = {
    apiVersion: `${GATEWAY_GROUP}/v1`,
    kind: "GatewayClass",
    metadata: { name: gatewayClass },
    spec: { controllerName },
  };
  const assumption = `GatewayClass ${gatewayClass} is not in sight. We assume that it will exist, and be served by ${product}.`;
  return {
    name: "gateway-api",
    title: `${gateway ? describe(gateway) : `GatewayClass ${gatewayClass}`} (${product})`,
    extension: dialect?.policies.includes("SecurityPolicy") ? "envoy" : undefined,
    regexRank: dialect?.regexRank,
    ...own,
    gatewayClass,
    gateway,
    standIns: [...(found ? [] : [ingestTrusted(standIn)]), ...(own?.standIns ?? [])],
    notes: [...(found ? [] : [assumption]), ...(own?.notes ?? [])],
  };
}

export function chooseTarget(snapshot: Snapshot, options: MigrateOptions): Target {
  const given = [options.gateway, options.gatewayClass].filter((each) => each !== undefined);
  if (given.length > 1) throw badOptions("Name a GatewayClass or a Gateway, not both.");
  if (options.to !== "traefik") return gatewayTarget(snapshot, options);
  if (given.length > 0)
    throw badOptions("The traefik target makes IngressRoutes, which take no Gateway or class.");
  const facts = findTraefik(snapshot, "crd");
  return {
    name: "traefik",
    title: facts.standIns[0] ? `Traefik ${CHECKED_VERSION} (assumed)` : facts.traefik.name,
    ...facts,
  };
}

/** Whether a route that exists shares the target's routing table with the new ones. */
export function servesRoute(snapshot: Snapshot, target: Target, route: RouteObject): boolean {
  const { traefik, gateway } = target;
  if (traefik) return isClaimedBy(snapshot, traefik, route);
  if (!isGatewayRoute(route)) return false;
  return gateway
    ? parentsOf(route).some((parent) => sameRef(parent, refOf(gateway)))
    : originOf(route) !== undefined;
}
