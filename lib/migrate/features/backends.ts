import type { Backend as WrittenBackend } from "@/lib/route-kinds/types";
import { backendStateOf, findPort } from "@/lib/routing/backends";
import { backendTlsPolicyOf } from "@/lib/routing/gateway-api";
import { schemeByPort } from "@/lib/routing/models/traefik";
import type { ServicePort } from "@/lib/snapshot/objects";
import { qualifiedName } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { homeOf } from "../home";
import {
  isBroad,
  Obstacle,
  type Backend,
  type Conversion,
  type Site,
  type Source,
  type Upstream,
} from "../site";

type Context = Conversion & Pick<Source, "site">;

function portOf(
  snapshot: Snapshot,
  { namespace, name, port }: WrittenBackend,
): ServicePort | undefined {
  const service = present(snapshot.get("Service", namespace, name));
  return service && findPort(service, port, true);
}

/** Undefined when nginx answers 503 for it, and the target has no way to name it. */
export function backendOf(
  { snapshot, target, site }: Context,
  written: WrittenBackend,
): Backend | undefined {
  const { namespace, name } = written;
  const service = `Service ${qualifiedName(written)}`;
  const found = snapshot.get("Service", namespace, name);
  if (present(found)?.spec?.type === "ExternalName") {
    if (target.name === "traefik" && !target.traefik?.settings.crd?.allowExternalNameServices)
      throw new Obstacle(
        `${service} is an ExternalName. Turn on Traefik's providers.kubernetesCRD.allowExternalNameServices.`,
      );
    if (target.name !== "traefik" && (target.traefik ?? target.extension))
      throw new Obstacle(
        `${service} is an ExternalName, which this Gateway refuses. Give it an EndpointSlice instead, or write this route by hand.`,
      );
  }
  const port = portOf(snapshot, written)?.port ?? written.port;
  if (typeof port === "number" || (port !== undefined && target.name === "traefik"))
    return { namespace, name, port };
  if (found.state === "unseen")
    throw new Obstacle(
      `A route needs the number of port ${port ?? "one"} of ${service}, which is not in sight. Include the Service.`,
    );
  site.changes.add(
    `${service} has no port ${port ?? "at all"}, so its rule has no backend. Repair the Ingress, and migrate again.`,
  );
  return undefined;
}

/** Whether Traefik would drop an IngressRoute's rule for this backend. */
export function isDroppedNow({ snapshot, target }: Conversion, backend: Backend): boolean {
  const { state, at } = backendStateOf(snapshot, backend);
  const keepsEmpty = target.traefik?.settings.crd?.allowEmptyServices;
  return target.name === "traefik" && state === "down" && (at === "service" || !keepsEmpty);
}

function tlsOf({ snapshot, annotation }: Source, backend: Backend): Upstream["tls"] {
  const written = annotation("proxy-ssl-secret");
  if (!written) return {};
  const [name = "", namespace = backend.namespace] = written.split("/").reverse();
  if (namespace !== backend.namespace)
    throw new Obstacle(
      `A ServersTransport reads only Secrets of its own namespace. Copy Secret ${written} there, and name the copy.`,
    );
  return {
    serverName: annotation("proxy-ssl-name"),
    caSecret: annotation("proxy-ssl-verify") === "on" ? name : undefined,
    clientSecret:
      present(snapshot.get("Secret", namespace, name))?.type === "kubernetes.io/tls"
        ? name
        : undefined,
  };
}

export function keepsAffinity({ target }: Conversion): boolean {
  return target.name === "traefik" || target.extension === "envoy";
}

export function upstreamOf(source: Source, backend: Backend): Upstream {
  const { snapshot, target, site, annotation } = source;
  const written = annotation("backend-protocol")?.toUpperCase() ?? "HTTP";
  const protocol = (["HTTP", "HTTPS", "GRPC", "GRPCS"] as const).find((each) => each === written);
  if (!protocol)
    throw new Obstacle(
      `The target does not speak ${written} to a backend. Put an HTTP server in front of the app.`,
    );
  const service = `Service ${qualifiedName(backend)}`;
  const port = portOf(snapshot, backend);
  const looksLikeTls =
    schemeByPort({ port: backend.port, name: String(port?.name ?? backend.port) }) === "https";
  const usesTls = protocol.endsWith("S");
  if (target.name === "gateway-api") {
    const hasPolicy = backendTlsPolicyOf(snapshot, backend).state === "present";
    if (usesTls && !hasPolicy)
      throw new Obstacle(
        `Its backend speaks TLS, and a Gateway dials TLS only when it can verify the certificate. Add a BackendTLSPolicy for ${service} with its CA and name, and migrate again.`,
      );
    if (!usesTls && hasPolicy)
      site.changes.add(
        `${service} has a BackendTLSPolicy, so the Gateway dials TLS where nginx does not.`,
      );
    if (protocol === "HTTP" && target.traefik && looksLikeTls && !port?.appProtocol)
      site.changes.add(
        `Traefik dials TLS to port ${backend.port} of ${service}, and nginx does not. Give the port appProtocol: http.`,
      );
  }
  const maxAge = Number(annotation("session-cookie-max-age"));
  return {
    protocol,
    looksLikeTls,
    tls: usesTls && target.name === "traefik" ? tlsOf(source, backend) : undefined,
    affinity:
      annotation("affinity") === "cookie" && keepsAffinity(source)
        ? {
            cookie: annotation("session-cookie-name") ?? "INGRESSCOOKIE",
            maxAge: maxAge || undefined,
          }
        : undefined,
  };
}

/** Whether a Gateway speaks HTTP/2 to the port without being told by the route. */
export function announcesHttp2(snapshot: Snapshot, backend: Backend): boolean {
  return portOf(snapshot, backend)?.appProtocol === "kubernetes.io/h2c";
}

/** `ssl-passthrough`: TLS connections go unopened to the backend of `/`. */
export function passthroughOf(conversion: Conversion, site: Site): Site["passthrough"] {
  const { passthrough, locations } = site.server;
  if (!passthrough || site.role !== "name" || isBroad(site)) return undefined;
  const { rule, owner } = locations.find(({ path }) => path === "/") ?? {};
  const backend = rule?.backend && backendOf({ ...conversion, site }, rule.backend);
  return backend && owner && { home: homeOf(owner.ingress, site), backend };
}
