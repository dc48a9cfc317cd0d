import { withQuery } from "../../request";
import type { Request } from "../../types";
import { isOn, isOnOrDefault, type ParsedIngress } from "./load";
import type { Location } from "./locations";
import { escapePath } from "./rewrite";
import type { Server } from "./server";
import { configFlag, type NginxSettings } from "./settings";

export interface Redirect {
  status: number;
  location: string;
  why: string;
}

function redirectCode({ config }: NginxSettings): number {
  const code = Number(config["http-redirect-code"]);
  return [301, 302, 307, 308].includes(code) ? code : 308;
}

/** The scheme and host that the client used, as far as the controller believes. */
function outerOrigin(
  settings: NginxSettings,
  request: Request,
): { scheme: string; authority: string } {
  const trusted = configFlag(settings, "use-forwarded-headers") ? request.headers : {};
  return {
    // Only the host is read as a list, so "http,http" is not plain HTTP.
    scheme: trusted["x-forwarded-proto"] ?? request.scheme,
    authority: trusted["x-forwarded-host"]?.split(",")[0] ?? request.authority,
  };
}

function absolute(
  settings: NginxSettings,
  request: Request,
  owner: ParsedIngress | undefined,
  uri: string,
): string {
  const relative = isOn(owner, "relative-redirects") || configFlag(settings, "relative-redirects");
  return relative || !uri.startsWith("/") ? uri : `${request.scheme}://${request.host}${uri}`;
}

export function wwwRedirect(settings: NginxSettings, request: Request, host: string): Redirect {
  const { scheme } = outerOrigin(settings, request);
  const forwardedPort = configFlag(settings, "use-forwarded-headers")
    ? request.headers["x-forwarded-port"]
    : undefined;
  const port =
    forwardedPort ?? (request.scheme === "https" ? settings.httpsPort : settings.httpPort);
  const uri = withQuery(request.path, request.query).replace(/\/$/, "");
  return {
    status: redirectCode(settings),
    location: `${scheme}://${host}:${port}${uri}`,
    why: "from-to-www-redirect sends this host to its twin",
  };
}

export function appRootOf(server: Server): Location | undefined {
  return server.locations.find(({ owner, bare }) => !bare && owner?.values.has("app-root"));
}

export function appRootRedirect(request: Request, { owner }: Location): Redirect {
  return {
    status: 302,
    location: `${request.scheme}://${request.authority}${owner?.values.get("app-root")}`,
    why: "app-root redirects /",
  };
}

export function slashRedirect(
  settings: NginxSettings,
  request: Request,
  location: Location,
): Redirect {
  const uri = withQuery(escapePath(location.path), request.query || undefined);
  return {
    status: 301,
    location: absolute(settings, request, location.owner, uri),
    why: "The rule ends in a slash, so nginx adds one",
  };
}

/** `temporal-redirect` and `permanent-redirect`. The location may still hold nginx variables. */
export function fixedRedirect(
  settings: NginxSettings,
  request: Request,
  owner: ParsedIngress,
): Redirect | undefined {
  const [name, fallback, highest] = owner.values.has("temporal-redirect")
    ? ["temporal-redirect", 302, 307]
    : ["permanent-redirect", 301, 308];
  const url = owner.values.get(name);
  if (!url) return undefined;
  const code = Number(owner.values.get(`${name}-code`));
  const variables: Record<string, string> = {
    request_uri: withQuery(request.path, request.query),
    host: request.host,
    scheme: request.scheme,
  };
  const expanded = url.replace(
    /\$(request_uri|host|scheme)\b/g,
    (_, variable: string) => variables[variable] ?? "",
  );
  return {
    status: code >= 300 && code <= highest ? code : fallback,
    location: absolute(settings, request, owner, expanded),
    why: `${name} answers every request of this rule`,
  };
}

export function usesUnmodelledVariable(owner: ParsedIngress): boolean {
  const url = owner.values.get("temporal-redirect") ?? owner.values.get("permanent-redirect") ?? "";
  return /\$(?!(request_uri|host|scheme)\b)/.test(url);
}

/** "certificate" means that it redirects only if the host has one. */
export function httpsRedirectRule(
  settings: NginxSettings,
  request: Request,
  location: Location,
): "never" | "always" | "certificate" {
  const { owner } = location;
  if (!owner || location.bare || outerOrigin(settings, request).scheme !== "http") return "never";
  const exempt = (settings.config["no-tls-redirect-locations"] ?? "/.well-known/acme-challenge")
    .split(",")
    .map((path) => path.trim());
  if (exempt.some((path) => path !== "" && location.path.startsWith(path))) return "never";
  if (isOnOrDefault(settings, owner, "force-ssl-redirect")) return "always";
  return isOnOrDefault(settings, owner, "ssl-redirect") ? "certificate" : "never";
}

export function httpsRedirect(
  settings: NginxSettings,
  request: Request,
  owner: ParsedIngress,
  forced: boolean,
): Redirect {
  const host = outerOrigin(settings, request).authority.replace(/:\d+$/, "");
  const port = isOnOrDefault(settings, owner, "use-port-in-redirects")
    ? `:${settings.httpsPort}`
    : "";
  const whole = withQuery(request.path, request.query);
  const uri = isOnOrDefault(settings, owner, "preserve-trailing-slash")
    ? whole
    : whole.replace(/\/$/, "");
  const why = forced
    ? "force-ssl-redirect sends plain HTTP to HTTPS"
    : "The host has a TLS section, so plain HTTP goes to HTTPS";
  return { status: redirectCode(settings), location: `https://${host}${port}${uri}`, why };
}
