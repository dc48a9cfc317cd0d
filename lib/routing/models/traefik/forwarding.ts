import { referencesOf, type RouteObject } from "@/lib/route-kinds";
import { rememberLast } from "@/lib/shared/collections";
import { valueAt } from "@/lib/snapshot/refs";
import { objectAt, present, type Snapshot } from "@/lib/snapshot/snapshot";
import { parseBool } from "../../flags";
import {
  CLIENTS_HOST,
  gatewayForwarding,
  servicePortOf,
  transportOf,
  type Forwarding,
  type Handover,
} from "../../forwarding";
import { annotatedForwarding } from "../nginx";
import type { Traefik } from "./config/settings";
import { optionOf } from "./providers/ingress/annotations";
import { textOf } from "./providers/nginx/annotations";
import { routersOfRule, tableOf } from "./table";

/** How Traefik dials a Service's port when nothing names a scheme. */
export function schemeByPort({
  port,
  name,
}: {
  port?: number | string;
  name?: string;
}): "http" | "https" {
  return port === 443 || name?.startsWith("https") ? "https" : "http";
}

const middlewaresOf = rememberLast((route: RouteObject) =>
  referencesOf(route).filter(({ ref }) => ref.kind === "Middleware"),
);

/** No snapshot keeps the headers that a Middleware sets, and Host may be one. */
function maySetHost(snapshot: Snapshot, route: RouteObject): boolean {
  return middlewaresOf(route).some(({ ref }) => {
    const middleware = objectAt(snapshot, ref);
    return ["headers", "chain"].some((type) => middleware && valueAt(middleware, ["spec", type]));
  });
}

function asWritten(
  snapshot: Snapshot,
  traefik: Traefik,
  route: RouteObject,
  handover: Handover,
): Forwarding {
  const { rule, backend, host } = handover;
  const port = servicePortOf(snapshot, backend.service);
  const looksLikeTls = schemeByPort(port ?? { port: backend.service.port }) === "https";
  if (route.kind !== "Ingress" && route.kind !== "IngressRoute") {
    const forwarding = gatewayForwarding(snapshot, handover);
    const usesTls = port?.appProtocol
      ? /^(https|kubernetes\.io\/wss)$/i.test(port.appProtocol)
      : looksLikeTls && route.kind === "HTTPRoute";
    return usesTls ? { ...forwarding, transport: "TLS" } : forwarding;
  }
  if (
    route.kind === "Ingress" &&
    routersOfRule(tableOf(snapshot, traefik, host), rule)[0]?.provider === "kubernetesingressnginx"
  )
    return annotatedForwarding((name) => textOf(route, name), handover);

  const service = present(snapshot.get("Service", backend.service.namespace, backend.service.name));
  const option = (name: string): string | undefined => service && optionOf(service, name);
  const [scheme, passesHost] =
    route.kind === "Ingress"
      ? [option("service.serversscheme"), parseBool(option("service.passhostheader"))]
      : ["scheme", "passHostHeader"].map((name) => valueAt(route, [...backend.field, name]));
  return {
    transport: transportOf(scheme ? scheme === "https" : looksLikeTls),
    protocol: scheme === "h2c" ? "HTTP/2" : "HTTP/1.1",
    host: passesHost === false ? "the backend's address" : CLIENTS_HOST,
  };
}

export function traefikForwarding(
  snapshot: Snapshot,
  traefik: Traefik,
  route: RouteObject,
  handover: Handover,
): Forwarding {
  const { transport, protocol, host } = asWritten(snapshot, traefik, route, handover);
  return {
    transport,
    // Over TLS, Traefik and the backend agree on a version.
    protocol: transport === "TLS" ? undefined : protocol,
    host: host === CLIENTS_HOST && maySetHost(snapshot, route) ? undefined : host,
  };
}
