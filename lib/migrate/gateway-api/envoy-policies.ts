import { dequal } from "dequal";
import { GATEWAY_GROUP } from "@/lib/route-kinds/gateway-api/route";
import { limitsOf } from "@/lib/routing/models/nginx";
import type { RawObject } from "@/lib/snapshot/objects";
import { timeoutsIn } from "../features/limits";
import type { Output } from "../output";
import type { Home, Limits, Proxy, Site } from "../site";
import type { Placement } from "./gateways";
import { referTo } from "./grants";

export const ENVOY_GROUP = "gateway.envoyproxy.io";

/** A Gateway API duration has at most five digits for each unit. */
const duration = (seconds = 0): string =>
  seconds < 100_000 ? `${seconds}s` : `${Math.min(Math.ceil(seconds / 3_600), 99_999)}h`;

/** nginx limits each silence. Envoy by default limits the whole exchange, to 15 seconds. */
function timeoutOf(timeouts: Limits["timeouts"]): RawObject {
  const silence = Math.max(timeouts["read-timeout"] ?? 0, timeouts["send-timeout"] ?? 0);
  return {
    tcp: { connectTimeout: duration(timeouts["connect-timeout"]) },
    http: { requestTimeout: "0s", streamIdleTimeout: duration(silence) },
  };
}

const sharedTimeoutOf = ({ controller }: Site): RawObject =>
  timeoutOf(timeoutsIn(limitsOf(controller.settings, undefined)));

const targetRefs = (kind: string, name: string, sectionName?: string): RawObject[] => [
  { group: GATEWAY_GROUP, kind, name, sectionName },
];

/** The controller's timeouts, for every route without its own. */
export function writeGatewayPolicy(output: Output, { gateway, home, sites }: Placement): void {
  const served = sites.filter(({ rules }) => rules.length > 0);
  if (!home || !served[0]) return;
  const spec = {
    targetRefs: targetRefs("Gateway", gateway.name),
    timeout: sharedTimeoutOf(served[0]),
  };
  output.add(served, "BackendTrafficPolicy", home, "", spec);
}

/** Envoy Gateway stops offering HTTP/2 on listeners whose certificates share a name. gRPC needs it. */
function mayLoseHttp2({ home, sites }: Placement, site: Site): boolean {
  return (
    home !== undefined &&
    site.rules.some(
      ({ action }) => action.type === "proxy" && action.upstream.protocol.startsWith("GRPC"),
    ) &&
    sites.some((other) => other !== site && other.certificate)
  );
}

export function writeClientPolicy(
  output: Output,
  placement: Placement,
  site: Site,
  listener: string,
): void {
  const { gateway } = placement;
  const alpnProtocols = mayLoseHttp2(placement, site) ? ["h2", "http/1.1"] : undefined;
  if (!site.clientCa && !alpnProtocols) return;
  const namespace = gateway.namespace ?? "";
  const from = { group: ENVOY_GROUP, kind: "ClientTrafficPolicy", namespace };
  const clientValidation = site.clientCa && {
    caCertificateRefs: [{ kind: "Secret", ...referTo(output, [site], from, site.clientCa) }],
  };
  output.add([site], "ClientTrafficPolicy", { ...site.home, namespace }, "", {
    targetRefs: targetRefs("Gateway", gateway.name, listener),
    tls: { alpnProtocols, clientValidation },
  });
}

function securityOf(
  output: Output,
  site: Site,
  { namespace }: Home,
  { guards }: Proxy,
): RawObject | undefined {
  const { allow, deny, password, login } = guards;
  if (!allow && !deny && !password && !login) return undefined;
  const from = { group: ENVOY_GROUP, kind: "SecurityPolicy", namespace };
  const rules = Object.entries({ Deny: deny, Allow: allow }).flatMap(([action, clientCIDRs]) =>
    clientCIDRs ? { action, principal: { clientCIDRs } } : [],
  );
  const service = login?.service;
  return {
    authorization: rules[0] && { defaultAction: allow ? "Deny" : "Allow", rules },
    basicAuth: password && { users: referTo(output, [site], from, password.secret) },
    extAuth: service && {
      // Envoy sends Authorization unasked, but not the session.
      headersToExtAuth: ["cookie"],
      http: {
        backendRefs: [
          { ...referTo(output, [site], from, { ...service, kind: "Service" }), port: service.port },
        ],
        pathOverride: service.path,
        headersToBackend: login.responseHeaders.length > 0 ? login.responseHeaders : undefined,
      },
    },
  };
}

function trafficOf({ limits, upstream }: Proxy, kind: string): RawObject {
  const { affinity, protocol } = upstream;
  const rules = limits.rates.map(({ requests, per }) => ({
    clientSelectors: [{ sourceCIDR: { type: "Distinct", value: "0.0.0.0/0" } }],
    limit: { requests, unit: per },
  }));
  return {
    requestBuffer: limits.bodyBytes && { limit: limits.bodyBytes },
    rateLimit: rules[0] && { local: { rules } },
    useClientProtocol: (protocol.startsWith("GRPC") && kind === "HTTPRoute") || undefined,
    // With a ttl, Envoy sets the cookie itself. Zero is for the browser's session.
    loadBalancer: affinity && {
      type: "ConsistentHash",
      consistentHash: {
        type: "Cookie",
        cookie: { name: affinity.cookie, ttl: duration(affinity.maxAge) },
      },
    },
  };
}

/** For a route whose rules all have this proxy's guards and limits. */
export function writeRoutePolicies(
  output: Output,
  placement: Placement,
  site: Site,
  route: { home: Home; kind: string },
  proxy: Proxy,
): void {
  const { home, kind } = route;
  const target = { targetRefs: targetRefs(kind, home.name) };
  const security = securityOf(output, site, home, proxy);
  if (security) output.add([site], "SecurityPolicy", home, "", { ...target, ...security });

  // A route's policy replaces the Gateway's whole, so it repeats the timeouts.
  const timeout = timeoutOf(proxy.limits.timeouts);
  const traffic = trafficOf(proxy, kind);
  if (
    !placement.home ||
    Object.values(traffic).some(Boolean) ||
    !dequal(timeout, sharedTimeoutOf(site))
  )
    output.add([site], "BackendTrafficPolicy", home, "", { ...target, timeout, ...traffic });
}
