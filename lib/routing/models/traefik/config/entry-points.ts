import { USUAL_PORTS } from "@/lib/routing/request";
import { namespaceOf } from "@/lib/snapshot/refs";
import type { Container, Labels, Service, Workload } from "@/lib/snapshot/objects";
import { isTcp, portsOf, servicesSelecting, targetPortOf } from "@/lib/snapshot/services";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { podSpecOf, templateLabels } from "@/lib/snapshot/workloads";
import type { Request } from "@/lib/routing/types";
import type { Options } from "./options";
import type { Release } from "./versions";

export interface EntryPoint {
  name: string;
  port?: number;
  /** Joined by routers that name no entry point. */
  isDefault: boolean;
  /** Makes every router on it a TLS router. */
  tls: boolean;
  middlewares: string[];
  redirect?: {
    scheme: string;
    port: string;
    permanent: boolean;
    priority: number;
    sparesAcme: boolean;
  };
  sanitisesPaths: boolean;
  refusedEscapes: string[];
  encodesSemicolons: boolean;
  /** Whose `X-Forwarded-Proto` it believes. */
  trusts: "nobody" | "some" | "everyone";
  acceptsProxyProtocol: boolean;
}

/** What decides how a port of the outside world leads to the pods. */
export interface Exposure {
  namespace: string;
  labels: Labels;
  ports: NonNullable<Container["ports"]>;
  hostNetwork: boolean;
}

const ESCAPE_OPTIONS = {
  slash: "%2F",
  backslash: "%5C",
  nullcharacter: "%00",
  semicolon: "%3B",
  percent: "%25",
  questionmark: "%3F",
  hash: "%23",
};

function portIn(address: string | undefined): number | undefined {
  const port = /:(\d+)(\/tcp)?$/i.exec(address ?? "")?.[1];
  return port === undefined ? undefined : Number(port);
}

export function readEntryPoints(options: Options, release: Release): EntryPoint[] {
  const all = options.section("entrypoints");
  const names = all.children().filter((name) => !/\/udp$/i.test(all.text(`${name}.address`) ?? ""));
  const chosen = names.filter((name) => all.flag(`${name}.asdefault`));
  // With none configured, Traefik makes its own.
  return (names.length > 0 ? names : ["http"]).map((name) => {
    const own = all.section(name);
    const redirect = own.section("http.redirections.entrypoint");
    const to = redirect.text("to");
    const port =
      to === undefined
        ? undefined
        : (portIn(to) ?? portIn(all.text(`${to.toLowerCase()}.address`)));
    const trustsSome = own.list("forwardedheaders.trustedips").length > 0;
    return {
      name,
      port: names.length > 0 ? portIn(own.text("address")) : 80,
      isDefault: chosen.length > 0 ? chosen.includes(name) : name !== "traefik",
      tls: own.isOn("http.tls"),
      middlewares: own.list("http.middlewares"),
      redirect:
        port === undefined
          ? undefined
          : {
              scheme: redirect.text("scheme") ?? "https",
              port: String(port),
              permanent: redirect.flag("permanent") ?? true,
              priority: Number(redirect.text("priority") ?? Number.MAX_VALUE),
              sparesAcme: own.flag("allowacmebypass") ?? false,
            },
      sanitisesPaths: release.sanitisesPaths && own.flag("http.sanitizepath") !== false,
      refusedEscapes: Object.entries(ESCAPE_OPTIONS)
        .filter(
          ([option]) =>
            !(
              own.flag(`http.encodedcharacters.allowencoded${option}`) ??
              !release.refusesEncodedCharacters
            ),
        )
        .map(([, escape]) => escape),
      encodesSemicolons: own.flag("http.encodequerysemicolons") ?? false,
      acceptsProxyProtocol: own.isOn("proxyprotocol"),
      trusts: own.flag("forwardedheaders.insecure") ? "everyone" : trustsSome ? "some" : "nobody",
    };
  });
}

export function exposureOf(workload: Workload, container: Container): Exposure {
  return {
    namespace: namespaceOf(workload),
    labels: templateLabels(workload),
    ports: container.ports ?? [],
    hostNetwork: podSpecOf(workload).hostNetwork ?? false,
  };
}

export interface Arrival {
  entryPoint: EntryPoint;
  /** A cloud load balancer holds the certificate, so HTTPS reaches Traefik as plain HTTP. */
  tlsEndsInFront?: boolean;
  caveat?: string;
}

function isExternal({ spec }: Service): boolean {
  return spec?.type === "LoadBalancer" || spec?.type === "NodePort";
}

function arrivalOnPort(
  snapshot: Snapshot,
  entryPoints: EntryPoint[],
  { namespace, labels, ports, hostNetwork }: Exposure,
  outside: number,
): Arrival | undefined {
  const listeningOn = (target: number | string | undefined): EntryPoint | undefined => {
    const port =
      typeof target === "string"
        ? ports.find(({ name }) => name === target)?.containerPort
        : target;
    return port === undefined
      ? undefined
      : entryPoints.find((entryPoint) => entryPoint.port === port);
  };
  const services = servicesSelecting(snapshot, namespace, labels).toSorted(
    (a, b) => Number(isExternal(b)) - Number(isExternal(a)),
  );
  for (const service of services) {
    const port = portsOf(service).find(
      (each) => isTcp(each) && (each.port === outside || each.nodePort === outside),
    );
    const entryPoint = port && listeningOn(targetPortOf(port));
    if (entryPoint) return { entryPoint };
  }
  const entryPoint = listeningOn(
    hostNetwork ? outside : ports.find(({ hostPort }) => hostPort === outside)?.containerPort,
  );
  return entryPoint && { entryPoint };
}

/** The Service ports that lead to an entry point. */
export function servicePortsOf(
  snapshot: Snapshot,
  exposure: Exposure | undefined,
  entryPoint: EntryPoint,
): number[] {
  if (!exposure) return [];
  return servicesSelecting(snapshot, exposure.namespace, exposure.labels)
    .flatMap(portsOf)
    .map(({ port }) => port)
    .filter((port) => arrivalOnPort(snapshot, [entryPoint], exposure, port));
}

/** The port that users dial to reach an entry point, where a Service says so. */
export function outsidePortOf(
  snapshot: Snapshot,
  exposure: Exposure | undefined,
  entryPoint: EntryPoint,
): number | undefined {
  const ports = servicePortsOf(snapshot, exposure, entryPoint);
  return ports.find((port) => port === 80 || port === 443) ?? ports[0];
}

/** Follows the URL's port through the Service and the container to an entry point. */
export function arrivalOf(
  snapshot: Snapshot,
  entryPoints: EntryPoint[],
  exposure: Exposure | undefined,
  { scheme, authority }: Pick<Request, "scheme" | "authority">,
): Arrival | undefined {
  const usual = USUAL_PORTS[scheme];
  const port = portIn(authority) ?? usual;
  const onPort = (outside: number): Arrival | undefined =>
    exposure && arrivalOnPort(snapshot, entryPoints, exposure, outside);
  const exact = onPort(port);
  if (exact) return exact;

  const usualNames = scheme === "https" ? ["websecure", "https"] : ["web", "http"];
  const entryPoint =
    onPort(usual)?.entryPoint ??
    entryPoints.find((each) => each.port === usual) ??
    entryPoints.find(({ name }) => usualNames.includes(name));
  if (!entryPoint) return undefined;
  const caveat = `Port ${port} is taken to lead to entry point ${entryPoint.name}: no Service or host port in sight says so.`;
  return exposure || port !== usual ? { entryPoint, caveat } : { entryPoint };
}

/** Where requests to ports 80 and 443 arrive. */
export function usualArrivalsOf(
  snapshot: Snapshot,
  { entryPoints, exposure }: { entryPoints: EntryPoint[]; exposure?: Exposure },
): { http?: Arrival; https?: Arrival } {
  const [http, https] = (["http", "https"] as const).map((scheme) =>
    arrivalOf(snapshot, entryPoints, exposure, { scheme, authority: "" }),
  );
  return { http, https };
}
