/**
 * The decisions that ingress-nginx's Go code takes before it writes nginx.conf: which servers and
 * locations exist, and in what order. Written from the upstream source. It must share no code with
 * lib/routing, or a mistake there would be repeated here and go unnoticed.
 */

export interface IngressManifest {
  metadata: {
    name: string;
    namespace: string;
    creationTimestamp: string;
    annotations?: Record<string, string>;
  };
  spec: {
    tls?: unknown[];
    defaultBackend?: BackendManifest;
    rules?: {
      host?: string;
      http?: { paths: { path?: string; pathType: string; backend: BackendManifest }[] };
    }[];
  };
}

interface BackendManifest {
  service: { name: string };
}

interface Settings {
  target?: string;
  useRegex?: boolean;
  appRoot?: string;
  sslRedirect?: boolean;
  forceSslRedirect?: boolean;
  preserveTrailingSlash?: boolean;
  redirect?: { code: number; url: string };
  fromToWww?: boolean;
}

export interface Location extends Settings {
  path: string;
  exact: boolean;
  /** `namespace/name`, or missing for the built-in 404. */
  service?: string;
  isDefault?: boolean;
}

export interface Server {
  host: string;
  aliases: string[];
  locations: Location[];
  hasCertificate: boolean;
  redirectsTwin: boolean;
}

export const CATCH_ALL = "_";

function annotation({ metadata }: IngressManifest, name: string): string | undefined {
  return metadata.annotations?.[`nginx.ingress.kubernetes.io/${name}`];
}

function settingsOf(ingress: IngressManifest, validates: boolean): Settings {
  const flag = (name: string) => {
    const value = annotation(ingress, name) ?? "";
    if (["1", "t", "T", "true", "TRUE", "True"].includes(value)) return true;
    return ["0", "f", "F", "false", "FALSE", "False"].includes(value) ? false : undefined;
  };
  const path = (name: string) => {
    const value = annotation(ingress, name);
    return validates && !/^[-._~a-zA-Z0-9/:$]*$/.test(value ?? "") ? undefined : value;
  };
  const redirect = (name: string, usual: number, highest: number) => {
    const url = annotation(ingress, name);
    const code = Number(annotation(ingress, `${name}-code`));
    return url ? { url, code: code >= 300 && code <= highest ? code : usual } : undefined;
  };
  return {
    target: path("rewrite-target"),
    useRegex: flag("use-regex"),
    appRoot: path("app-root")?.startsWith("/") ? path("app-root") : undefined,
    sslRedirect: flag("ssl-redirect") ?? true,
    forceSslRedirect: flag("force-ssl-redirect"),
    preserveTrailingSlash: flag("preserve-trailing-slash"),
    redirect: redirect("temporal-redirect", 302, 307) ?? redirect("permanent-redirect", 301, 308),
    fromToWww: flag("from-to-www-redirect"),
  };
}

export function rewrites({ target, path }: Location): boolean {
  return Boolean(target) && target !== path;
}

const descending = (a: string, b: string) => Buffer.compare(Buffer.from(b), Buffer.from(a));

export function buildServers(manifests: IngressManifest[], validates: boolean): Server[] {
  const key = ({ metadata }: IngressManifest) => `${metadata.namespace}/${metadata.name}`;
  const ingresses = manifests.toSorted(
    (a, b) =>
      descending(b.metadata.creationTimestamp, a.metadata.creationTimestamp) ||
      descending(key(a), key(b)),
  );
  const servers = createServers(ingresses, validates);
  for (const ingress of ingresses) addPaths(servers, ingress, settingsOf(ingress, validates));

  const sorted = [...servers.values()].sort((a, b) => descending(b.host, a.host));
  for (const server of sorted) {
    server.aliases = [...new Set(server.aliases)].filter((alias) => !servers.has(alias));
    server.locations.sort(
      (a, b) => Buffer.byteLength(b.path) - Buffer.byteLength(a.path) || descending(a.path, b.path),
    );
    server.locations = splitPrefixes(server.locations);
  }
  return sorted;
}

function serviceOf({ metadata }: IngressManifest, backend?: BackendManifest): string | undefined {
  return backend && `${metadata.namespace}/${backend.service.name}`;
}

function createServers(ingresses: IngressManifest[], validates: boolean): Map<string, Server> {
  const newServer = (host: string, root: Location): Server => ({
    host,
    aliases: [],
    locations: [root],
    hasCertificate: false,
    redirectsTwin: false,
  });
  const catchAllRoot: Location = { path: "/", exact: false, isDefault: true };
  const servers = new Map([[CATCH_ALL, newServer(CATCH_ALL, catchAllRoot)]]);

  for (const ingress of ingresses) {
    const { rules = [], tls = [], defaultBackend } = ingress.spec;
    const service = serviceOf(ingress, defaultBackend);
    if (service && catchAllRoot.isDefault && rules.length === 0)
      Object.assign(catchAllRoot, { service, isDefault: false });
    for (const { host = CATCH_ALL } of rules) {
      const root = {
        ...settingsOf(ingress, validates),
        path: "/",
        exact: false,
        isDefault: true,
        service,
      };
      const server = servers.get(host) ?? newServer(host, root);
      servers.set(host, server);
      if (server.aliases.length === 0)
        server.aliases =
          annotation(ingress, "server-alias")
            ?.split(",")
            .map((alias) => alias.trim()) ?? [];
      if (tls.length > 0) server.hasCertificate = true;
    }
  }
  return servers;
}

function addPaths(
  servers: Map<string, Server>,
  ingress: IngressManifest,
  settings: Settings,
): void {
  for (const { host = CATCH_ALL, http } of ingress.spec.rules ?? []) {
    const server = servers.get(host)!;
    for (const { path, pathType, backend } of http?.paths ?? []) {
      const location = {
        ...settings,
        path: path || "/",
        exact: pathType === "Exact",
        service: serviceOf(ingress, backend),
      };
      const index = server.locations.findIndex((other) => other.path === location.path);
      const first = server.locations[index];
      if (first?.exact !== location.exact) server.locations.push(location);
      else if (first.isDefault) server.locations[index] = location;
      else continue;
      if (settings.fromToWww) server.redirectsTwin = true;
    }
  }
}

function splitPrefixes(locations: Location[]): Location[] {
  const exactPaths = locations.filter(({ exact }) => exact).map(({ path }) => path);
  return locations.flatMap((location) => {
    if (location.path === "/" || location.exact || rewrites(location) || location.useRegex)
      return [location];
    const prefix = {
      ...location,
      path: location.path.endsWith("/") ? location.path : `${location.path}/`,
    };
    return exactPaths.includes(location.path) ? [prefix] : [prefix, { ...location, exact: true }];
  });
}
