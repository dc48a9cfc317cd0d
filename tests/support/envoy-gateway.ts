import { existsSync } from "node:fs";
import { rulesOf } from "@/lib/route-kinds";
import {
  attachmentsOf,
  backendValidityOf,
  certificatesOf,
  isGatewayRoute,
  listenersOf,
} from "@/lib/routing/gateway-api";
import { refKey, refOf } from "@/lib/snapshot/refs";
import { objectAt } from "@/lib/snapshot/snapshot";
import { migrate } from "@/lib/migrate";
import { app, manifest, service } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { casesIn } from "./cases";
import { snapshotOf } from "./checks";
import type { Json } from "./cluster";
import { served } from "./conversion";
import { ENVOY, gatewayClass, tlsSecret } from "./gateway-objects";
import { readManifests } from "./manifests";

export const ENVOY_GATEWAY = "envoy-gateway-1.9.0";

/** egctl reads neither a Namespace's labels nor a ListenerSet. */
const isBeyondTranslator = (objects: Json[]) =>
  /"from":"Selector"|"kind":"ListenerSet"/.test(JSON.stringify(objects));

/** Every Gateway case whose Gateways have a class, with Envoy Gateway in place of its controller. */
export function gatewayCases(): [name: string, objects: Json[]][] {
  const files = { routing: ["cluster"], faults: ["broken", "fixed"], diffs: ["after"] };
  return Object.entries(files).flatMap(([kind, names]) =>
    casesIn(kind).flatMap(([name, at]) =>
      names.flatMap((file) => {
        const objects = existsSync(at(`${file}.yaml`)) ? readManifests(at(`${file}.yaml`)) : [];
        const all = (wanted: string) => objects.filter((object) => object.kind === wanted);
        const classes = all("GatewayClass").map(({ metadata }) => metadata.name);
        const gateways = all("Gateway");
        const hasClass = gateways.every(({ spec }) => classes.includes(spec.gatewayClassName));
        if (gateways.length === 0 || !hasClass || isBeyondTranslator(objects)) return [];
        for (const { spec } of gateways) spec.gatewayClassName = "eg";
        const others = objects.filter((object) => object.kind !== "GatewayClass");
        return [[`${name}/${file}`, [gatewayClass("eg", ENVOY), ...others]]];
      }),
    ),
  );
}

const OFFICE = { "allowlist-source-range": "10.0.0.0/8, 192.0.2.7, ::1" };

/** Each is on a host of its own. */
const FEATURES: Record<string, [path: string, annotations: object, options?: object]> = {
  ray: ["/ranker/(.*)", { "rewrite-target": "/$1" }],
  strip: ["/api(/|$)(.*)", { "rewrite-target": "/$2" }],
  pattern: ["/v[1-3]/.*", { "use-regex": "true" }],
  tls: ["/", {}, { tlsSecret: "tls" }],
  grpc: ["/", { "backend-protocol": "GRPC" }, { tlsSecret: "tls" }],
  passthrough: ["/", { "ssl-passthrough": "true" }],
  mutual: ["/", { "auth-tls-secret": "shop/ca" }, { tlsSecret: "tls" }],
  allow: ["/", OFFICE],
  deny: ["/", { "denylist-source-range": "203.0.113.0/24" }],
  password: ["/", { "auth-type": "basic", "auth-secret": "users" }],
  login: ["/", { "auth-url": "http://sso.auth.svc:4180/auth", "auth-response-headers": "X-User" }],
  moved: ["/", { "permanent-redirect": "https://new.test/here" }],
  away: ["/", { "temporal-redirect": "https://new.test" }],
  root: ["/", { "app-root": "/app" }],
  www: ["/", { "from-to-www-redirect": "true", "server-alias": "also.test" }],
  limits: ["/", { "proxy-body-size": "8m", "proxy-read-timeout": "600", "limit-rps": "5" }],
  sticky: ["/", { affinity: "cookie", "session-cookie-max-age": "172800" }],
  cors: ["/", { "enable-cors": "true", "cors-allow-origin": "https://a.test, https://*.b.test" }],
  headers: ["/", { "upstream-vhost": "inner.test", "x-forwarded-prefix": "/outer" }],
};

const CANARY = { canary: "true", "canary-by-header": "X-Try", "canary-by-cookie": "try" };

function withEveryFeature(): Json[] {
  return [
    nginxController({ args: ["--enable-ssl-passthrough"] }),
    Object.entries(FEATURES).map(([name, [path, annotations, options]]) =>
      served(name, path, annotations, { host: `${name}.test`, ...options }),
    ),
    served("web"),
    served("next", "/", { ...CANARY, "canary-weight": "10" }, { id: "lab/next" }),
    served("admin", "/admin", OFFICE),
    served("firewall", "/waf", { "enable-modsecurity": "true" }),
    served("api", "/a.B", { "backend-protocol": "GRPC" }),
    app("auth/sso"),
    service("auth/sso", { ports: [{ name: "http", port: 4180 }] }),
    tlsSecret("shop/tls", ["*.test"]),
    ["users", "ca"].map((name) => manifest("v1", "Secret", `shop/${name}`)),
  ].flat(Infinity);
}

/** Clusters with what `migrate` writes for them. */
export function migratedClusters(): [name: string, objects: Json[]][] {
  const clusters = casesIn("routing")
    .filter(([name]) => name.startsWith("nginx-"))
    .map(([name, at]): [string, Json[]] => [name, readManifests(at("cluster.yaml"))]);
  return [["every-feature", withEveryFeature()] as const, ...clusters].flatMap(([name, before]) =>
    [false, true].flatMap((exact): [string, Json[]][] => {
      const objects = [gatewayClass("eg", ENVOY), ...before];
      const plan = migrate(snapshotOf(objects), { gatewayClass: "eg", exact });
      if (plan.objects.length === 0) return [];
      return [[`migrate/${name}${exact ? "/exact" : ""}`, [...objects, ...plan.objects]]];
    }),
  );
}

const REFUSALS = {
  section: "NoMatchingParent",
  port: "NoMatchingParent",
  kind: "NotAllowedByListeners",
  namespace: "NotAllowedByListeners",
  hostname: "NoMatchingListenerHostname",
};
const BAD_BACKENDS = {
  grant: "RefNotPermitted",
  kind: "InvalidKind",
  service: "BackendNotFound",
  port: "PortNotFound",
};
const BAD_CERTIFICATES = { grant: "RefNotPermitted", missing: "InvalidCertificateRef" };
const CONFLICTS = { protocol: "ProtocolConflict", hostname: "HostnameConflict" };

/** The conditions that we expect to fail, as "Kind/namespace/name part: Reason". */
export function expectedFailures(manifests: Json[]): string[] {
  const snapshot = snapshotOf(manifests);
  const failures = manifests.flatMap((written) => {
    const ref = refOf(written);
    const say = (part: string, reason: string) => `${refKey(ref)} ${part}: ${reason}`;
    if (written.kind === "Gateway")
      return listenersOf(snapshot, ref).items.flatMap((listener) =>
        [
          ...(listener.conflict ? [CONFLICTS[listener.conflict.cause]] : []),
          ...certificatesOf(snapshot, listener).flatMap((each) =>
            each.state === "invalid" ? BAD_CERTIFICATES[each.cause] : [],
          ),
        ].map((reason) => say(`listener ${listener.name}`, reason)),
      );
    const route = written.kind.endsWith("Route") && objectAt(snapshot, ref);
    if (!route || !isGatewayRoute(route)) return [];
    const attachments = attachmentsOf(snapshot, route).filter(({ gateway }) => gateway);
    const backends = attachments.length > 0 ? rulesOf(route).flatMap((rule) => rule.backends) : [];
    return [
      ...attachments.flatMap((each) =>
        each.state === "refused" ? say(`parent ${each.parent.name}`, REFUSALS[each.cause]) : [],
      ),
      ...backends.flatMap((backend) => {
        const validity = backendValidityOf(snapshot, ref, backend);
        return validity.state === "invalid" ? say("backends", BAD_BACKENDS[validity.cause]) : [];
      }),
    ];
  });
  return [...new Set(failures)].sort();
}
