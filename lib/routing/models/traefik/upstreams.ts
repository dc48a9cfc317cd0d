import { count } from "@/lib/shared/text";
import type { Ingress, Service } from "@/lib/snapshot/objects";
import { countEndpoints } from "@/lib/snapshot/services";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { backendStateOf, findPort, type BackendState } from "../../backends";
import { parseBool } from "../../flags";
import type { Backend } from "@/lib/route-kinds/types";
import {
  certainProblemOf,
  describeProblem,
  optionOf,
  parseList,
} from "./providers/ingress/annotations";
import { isOn, textOf } from "./providers/nginx/annotations";
import type { TraefikSettings } from "./config/settings";

export interface Upstream extends BackendState {
  /** The provider creates no router for it, so the next matching rule answers. */
  dropsRouter?: boolean;
  /** From the Service's own annotation. They run after the router's. */
  middlewares?: string[];
}

function serviceOf(snapshot: Snapshot, { namespace, name }: Backend): Service | undefined {
  return present(snapshot.get("Service", namespace, name));
}

/** Traefik reads an endpoint's `serving` condition, never `ready`. */
export function withEndpoints(
  snapshot: Snapshot,
  base: BackendState,
  service: Service,
  usesDraining: boolean,
): BackendState & { isEmpty: boolean } {
  const { serving, draining, total, podPort, unseen } = countEndpoints(
    snapshot,
    service,
    findPort(service, base.port),
  );
  const usable = serving + (usesDraining ? draining : 0);
  if (unseen && total === 0) return { ...base, isEmpty: false };
  const text =
    usable > 0
      ? `${count(usable, "endpoint")} of ${total} serving${podPort ? `, on port ${podPort}` : ""}.`
      : `Service ${base.service} has no serving endpoint${draining > 0 ? " that is not terminating" : ""}.`;
  return {
    isEmpty: serving + draining === 0,
    ...base,
    state: usable > 0 ? "up" : "down",
    label: `${usable} ready`,
    text,
  };
}

export function ingressUpstream(
  snapshot: Snapshot,
  { ingress: provider, release }: TraefikSettings,
  backend: Backend,
): Upstream {
  const base = backendStateOf(snapshot, backend);
  const service = serviceOf(snapshot, backend);
  if (!service || base.at === "service") return { ...base, dropsRouter: base.state === "down" };
  const refused = (why: string): Upstream => ({
    ...base,
    state: "down",
    at: "service",
    label: base.service,
    text: `Service ${base.service} ${why}.`,
    dropsRouter: true,
  });

  const { type, clusterIP } = service.spec ?? {};
  if (type === "ExternalName" && !provider?.allowExternalNameServices)
    return refused("is an ExternalName, and allowExternalNameServices is off");
  if (!findPort(service, backend.port)) return refused(`has no port ${backend.port}`);
  const problem = certainProblemOf(service, release);
  if (problem) return refused(`cannot be read: ${describeProblem(problem)}`);

  const middlewares = parseList(optionOf(service, "service.middlewares"));
  if (type === "ExternalName") return { ...base, middlewares };
  const usesNodePorts = type === "NodePort" && parseBool(optionOf(service, "service.nodeportlb"));
  const isNative = parseBool(optionOf(service, "service.nativelb")) ?? provider?.nativeLbByDefault;
  if (isNative && clusterIP === "None")
    return refused("is headless, so nativeLB has no address to dial");
  if (isNative || usesNodePorts)
    return { ...backendStateOf(snapshot, backend, { usesClusterIp: true }), middlewares };

  const { isEmpty, ...state } = withEndpoints(snapshot, base, service, false);
  return { ...state, middlewares, dropsRouter: isEmpty && !provider?.allowEmptyServices };
}

/** The NGINX provider keeps a route whose Service is unusable, and answers 503. */
export function nginxUpstream(
  snapshot: Snapshot,
  { nginx }: TraefikSettings,
  backend: Backend,
  ingress?: Ingress,
): Upstream {
  const usesClusterIp = ingress !== undefined && isOn(ingress, "service-upstream");
  const base = backendStateOf(snapshot, backend, {
    usesClusterIp,
    refusesExternalName: !nginx?.allowExternalNameServices,
  });
  const service = serviceOf(snapshot, backend);
  if (!service || base.at === "service" || service.spec?.type === "ExternalName" || usesClusterIp)
    return base;

  const own = withEndpoints(snapshot, base, service, true);
  const name = ingress && textOf(ingress, "default-backend");
  if (own.state !== "down" || !name) return own;
  const standIn = { namespace: backend.namespace, name };
  const other = serviceOf(snapshot, standIn);
  // The stand-in is read from its EndpointSlices alone, so an ExternalName has none.
  const state = other && withEndpoints(snapshot, backendStateOf(snapshot, standIn), other, true);
  return state?.state === "up" ? state : own;
}
