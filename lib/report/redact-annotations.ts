import { reportedBalancerValue } from "@/lib/routing/balancers/reported-values";
import { reportedAlbValue } from "@/lib/routing/models/aws";
import { standInFor, ANNOTATIONS } from "@/lib/routing/models/nginx";
import { unique } from "@/lib/shared/collections";
import { closest } from "@/lib/shared/text";
import { redactUrl, redactUrlsIn, type WordFilter } from "@/lib/shared/urls";
import { HIDDEN_VALUE } from "@/lib/snapshot/trim";

/** Annotations whose values name a class, an owner, an issuer or an address. */
const KEPT_WHOLE = new RegExp(
  `^(${[
    "kubernetes.io/(ingress.class|tls-acme)",
    "ingressclass.kubernetes.io/is-default-class",
    "ingress-doctor/ignore",
    "meta.helm.sh/release-name(space)?",
    "argocd.argoproj.io/tracking-id",
    "(kustomize|helm).toolkit.fluxcd.io/(reconcile|ssa|driftDetection)",
    "objectset.rio.cattle.io/(id|owner-(gvk|name|namespace))",
    "helm.cattle.io/(chart-url|managed)",
    "(acme.)?(cert-manager.io|certmanager.k8s.io)/(cluster-issuer|issuer(-kind|-group)?|certificate-name|http01-edit-in-place)",
    "cert-manager.io/(duration|renew-before(-percentage)?|revision-history-limit|usages|private-key-(algorithm|size|encoding|rotation-policy))",
    "metallb.(io|universe.tf)/(address-pool|loadBalancerIPs|allow-shared-ip|ip-allocated-from-pool)",
    "kube-vip.io/loadbalancerIPs",
    "service.beta.kubernetes.io/load-balancer-source-ranges",
    "ray.io/kuberay-version",
    "ingress.kubernetes.io/backends",
    "cloud.google.com/neg",
    "networking.gke.io/v1beta1.FrontendConfig",
  ]
    .join("|")
    .replaceAll(".", "\\.")})$`,
);

/** A controller's prefix, or a slip for one. Having such an annotation can be a fault by itself. */
const CONTROLLER_PREFIX = /ingress|nginx|traefik|haproxy|konghq|projectcontour|gke\.io|google\.com/;

/** The names, after that prefix, whose values decide where a request goes. */
const ROUTING_NAMES =
  `rewrite-target app-root permanent-redirect temporal-redirect server-alias backend-protocol
  default-backend custom-http-errors x-forwarded-prefix canary-by-header canary-by-header-value
  canary-by-header-pattern canary-by-cookie auth-secret auth-tls-secret proxy-ssl-secret custom-headers
  auth-proxy-set-headers fastcgi-params-configmap
  router.entrypoints router.middlewares router.pathmatcher router.rulesyntax service.serversscheme
  rule-type ingress.class`.split(/\s+/);

/** Those among them whose whole value is a URL or a path. */
const URL_NAMES = /^(rewrite-target|app-root|(permanent|temporal)-redirect|x-forwarded-prefix)$/;

/** A Service's short name is a fault in `auth-url`. What may be a public or company domain is not kept. */
const SHORT_SERVICE_URL =
  /^https?:\/\/[a-z\d-]+(\.[a-z\d-]+\.svc|\.(?!internal|local|corp|cloud|test|example|info|tech|online|site)[a-z\d-]{4,})?(:\d+)?(?=\/|$)/;

const KNOWN_NAMES = unique([...ROUTING_NAMES, ...ANNOTATIONS.keys()]);

const SWITCH_OR_AMOUNT = /^(true|false|yes|no|on|off|enabled?|disabled?|\d{1,5} ?[a-z]{0,2}|)$/i;

const DIRECTIVES =
  /\b(rewrite|return|proxy_pass|grpc_pass|try_files|error_page|location|if|set|break|deny|allow|auth_request|auth_basic_user_file|internal|include|alias|root|proxy_set_header|add_header|more_set_headers)\b(?=\s|\(|;)|_by_lua/g;

/** Enough to tell whether a snippet could change a route, without any of its arguments. */
function outline(snippet: string): string {
  const names = unique(snippet.match(DIRECTIVES) ?? []).map((name) => name.replace(/^_/, "code_"));
  return names.map((name) => `${name} ${HIDDEN_VALUE};`).join("\n") || HIDDEN_VALUE;
}

/** Undefined for an annotation that has nothing to do with ingress. */
function reportedValue(key: string, value: string, routed: WordFilter): string | undefined {
  if (KEPT_WHOLE.test(key)) return value;
  const ofCloud =
    reportedAlbValue(key, value, (url) => redactUrl(url, routed)) ??
    reportedBalancerValue(key, value);
  if (ofCloud !== undefined) return ofCloud;
  const [prefix = "", name = ""] = key.split("/");
  if (!name || !CONTROLLER_PREFIX.test(prefix)) return undefined;
  if (SWITCH_OR_AMOUNT.test(value)) return value;
  if (name.includes("snippet")) return outline(value);
  // A misspelt name is treated as the one that was meant, which is what its fix renames it to.
  const meant = KNOWN_NAMES.includes(name) ? name : (closest(name, KNOWN_NAMES)[0] ?? name);
  const known = ANNOTATIONS.get(meant);
  const inCluster = meant === "auth-url" && SHORT_SERVICE_URL.exec(value)?.[0];
  if (inCluster) return `${inCluster}/hidden`;
  if (!ROUTING_NAMES.includes(meant)) return standInFor(meant, value);
  const redacted = (URL_NAMES.test(meant) ? redactUrl : redactUrlsIn)(value, routed);
  return known?.accepts(redacted) === known?.accepts(value) ? redacted : standInFor(meant, value);
}

export function redactAnnotations(
  annotations: Record<string, string>,
  isIngress: boolean,
  routed: WordFilter,
): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const [key, value] of Object.entries(annotations)) {
    const reported = reportedValue(key, value, routed);
    if (reported !== undefined) kept[key] = reported;
    // An unknown controller may route by any annotation, so its traces must stay `unknown`.
    else if (isIngress && key.includes("/")) kept["left-out.invalid/annotations"] = HIDDEN_VALUE;
  }
  return kept;
}
