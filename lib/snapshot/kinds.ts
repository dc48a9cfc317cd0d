export interface KindInfo {
  /** Group and version, most preferred first. */
  apiVersions: readonly string[];
  plural: string;
  clusterScoped?: true;
  /** Comes from a CRD, so a cluster may not have it. */
  custom?: true;
}

const core = (plural: string): KindInfo => ({ apiVersions: ["v1"], plural });
const builtIn = (group: string, plural: string): KindInfo => ({
  apiVersions: [`${group}/v1`],
  plural,
});
const custom = (plural: string, ...apiVersions: string[]): KindInfo => ({
  apiVersions,
  plural,
  custom: true,
});
const gatewayApi = (plural: string, ...versions: string[]): KindInfo =>
  custom(plural, ...versions.map((version) => `gateway.networking.k8s.io/${version}`));
const traefik = (plural: string): KindInfo =>
  custom(plural, "traefik.io/v1alpha1", "traefik.containo.us/v1alpha1");
const clusterWide = (info: KindInfo): KindInfo => ({ ...info, clusterScoped: true });

const ENVOY_GATEWAY = "gateway.envoyproxy.io/v1alpha1";
const NGINX_GATEWAY = "gateway.nginx.org/v1alpha1";
const KGATEWAY = "gateway.kgateway.dev/v1alpha1";
const ISTIO_SECURITY = ["security.istio.io/v1", "security.istio.io/v1beta1"];

export const KINDS = {
  Ingress: builtIn("networking.k8s.io", "ingresses"),
  IngressClass: clusterWide(builtIn("networking.k8s.io", "ingressclasses")),
  NetworkPolicy: builtIn("networking.k8s.io", "networkpolicies"),
  Service: core("services"),
  EndpointSlice: builtIn("discovery.k8s.io", "endpointslices"),
  Pod: core("pods"),
  Node: clusterWide(core("nodes")),
  Namespace: clusterWide(core("namespaces")),
  Event: core("events"),
  ConfigMap: core("configmaps"),
  Secret: core("secrets"),
  Deployment: builtIn("apps", "deployments"),
  DaemonSet: builtIn("apps", "daemonsets"),
  StatefulSet: builtIn("apps", "statefulsets"),
  Job: builtIn("batch", "jobs"),
  ValidatingWebhookConfiguration: clusterWide(
    builtIn("admissionregistration.k8s.io", "validatingwebhookconfigurations"),
  ),
  MutatingWebhookConfiguration: clusterWide(
    builtIn("admissionregistration.k8s.io", "mutatingwebhookconfigurations"),
  ),
  RayCluster: custom("rayclusters", "ray.io/v1", "ray.io/v1alpha1"),
  RayService: custom("rayservices", "ray.io/v1", "ray.io/v1alpha1"),
  ArgoCD: custom("argocds", "argoproj.io/v1beta1", "argoproj.io/v1alpha1"),
  Application: custom("applications", "argoproj.io/v1alpha1"),
  HelmChart: custom("helmcharts", "helm.cattle.io/v1"),
  HelmChartConfig: custom("helmchartconfigs", "helm.cattle.io/v1"),
  Kustomization: custom(
    "kustomizations",
    "kustomize.toolkit.fluxcd.io/v1",
    "kustomize.toolkit.fluxcd.io/v1beta2",
  ),
  HelmRelease: custom(
    "helmreleases",
    "helm.toolkit.fluxcd.io/v2",
    "helm.toolkit.fluxcd.io/v2beta2",
  ),
  Middleware: traefik("middlewares"),
  GatewayClass: clusterWide(gatewayApi("gatewayclasses", "v1", "v1beta1")),
  Gateway: gatewayApi("gateways", "v1", "v1beta1"),
  ListenerSet: gatewayApi("listenersets", "v1"),
  HTTPRoute: gatewayApi("httproutes", "v1", "v1beta1"),
  GRPCRoute: gatewayApi("grpcroutes", "v1", "v1alpha2"),
  TLSRoute: gatewayApi("tlsroutes", "v1", "v1alpha3", "v1alpha2"),
  TCPRoute: gatewayApi("tcproutes", "v1", "v1alpha2"),
  ReferenceGrant: gatewayApi("referencegrants", "v1beta1", "v1"),
  BackendTLSPolicy: gatewayApi("backendtlspolicies", "v1", "v1alpha3"),
  HTTPRouteFilter: custom("httproutefilters", ENVOY_GATEWAY),
  SecurityPolicy: custom("securitypolicies", ENVOY_GATEWAY),
  BackendTrafficPolicy: custom("backendtrafficpolicies", ENVOY_GATEWAY),
  ClientTrafficPolicy: custom("clienttrafficpolicies", ENVOY_GATEWAY),
  EnvoyExtensionPolicy: custom("envoyextensionpolicies", ENVOY_GATEWAY),
  EnvoyPatchPolicy: custom("envoypatchpolicies", ENVOY_GATEWAY),
  SnippetsPolicy: custom("snippetspolicies", NGINX_GATEWAY),
  RateLimitPolicy: custom("ratelimitpolicies", NGINX_GATEWAY),
  WAFPolicy: custom("wafpolicies", NGINX_GATEWAY),
  TrafficPolicy: custom("trafficpolicies", KGATEWAY),
  ListenerPolicy: custom("listenerpolicies", KGATEWAY),
  HTTPListenerPolicy: custom("httplistenerpolicies", KGATEWAY),
  EnvoyFilter: custom("envoyfilters", "networking.istio.io/v1alpha3"),
  WasmPlugin: custom("wasmplugins", "extensions.istio.io/v1alpha1"),
  TrafficExtension: custom("trafficextensions", "extensions.istio.io/v1alpha1"),
  AuthorizationPolicy: custom("authorizationpolicies", ...ISTIO_SECURITY),
  RequestAuthentication: custom("requestauthentications", ...ISTIO_SECURITY),
  CiliumEnvoyConfig: custom("ciliumenvoyconfigs", "cilium.io/v2"),
  IngressRoute: traefik("ingressroutes"),
  IngressRouteTCP: traefik("ingressroutetcps"),
  TraefikService: traefik("traefikservices"),
  TLSOption: traefik("tlsoptions"),
  ServersTransport: traefik("serverstransports"),
  VirtualService: custom(
    "virtualservices",
    "networking.istio.io/v1",
    "networking.istio.io/v1beta1",
    "networking.istio.io/v1alpha3",
    "gateway.solo.io/v1",
  ),
  HTTPProxy: custom("httpproxies", "projectcontour.io/v1"),
  Route: custom("routes", "route.openshift.io/v1"),
  VirtualServer: custom("virtualservers", "k8s.nginx.org/v1", "cis.f5.com/v1"),
  TransportServer: custom("transportservers", "k8s.nginx.org/v1", "k8s.nginx.org/v1alpha1"),
  Mapping: custom("mappings", "getambassador.io/v3alpha1", "getambassador.io/v2"),
  ApisixRoute: custom("apisixroutes", "apisix.apache.org/v2"),
  RouteGroup: custom("routegroups", "zalando.org/v1"),
  IngressClassParams: clusterWide(
    custom("ingressclassparams", "elbv2.k8s.aws/v1beta1", "eks.amazonaws.com/v1"),
  ),
  FrontendConfig: custom("frontendconfigs", "networking.gke.io/v1beta1"),
  IPAddressPool: custom("ipaddresspools", "metallb.io/v1beta1"),
  L2Advertisement: custom("l2advertisements", "metallb.io/v1beta1"),
  BGPAdvertisement: custom("bgpadvertisements", "metallb.io/v1beta1"),
  CiliumLoadBalancerIPPool: clusterWide(
    custom("ciliumloadbalancerippools", "cilium.io/v2", "cilium.io/v2alpha1"),
  ),
  Certificate: custom("certificates", "cert-manager.io/v1"),
  Issuer: custom("issuers", "cert-manager.io/v1"),
  ClusterIssuer: clusterWide(custom("clusterissuers", "cert-manager.io/v1")),
  /** Our own, and in no cluster: what an operator will make of a manifest that was never applied. */
  Producer: custom("producers", "ingress-doctor/v1"),
} satisfies Record<string, KindInfo>;

export type Kind = keyof typeof KINDS;

/** The kinds that a snapshot may hold: a cluster's, and our own for manifest files. */
export const SNAPSHOT_KINDS = Object.keys(KINDS) as Kind[];

/** The kinds that a cluster may hold. */
export const ALL_KINDS: Kind[] = SNAPSHOT_KINDS.filter((kind) => kind !== "Producer");

export const WORKLOAD_KINDS = ["Deployment", "DaemonSet", "StatefulSet"] as const;

export const WEBHOOK_KINDS = [
  "ValidatingWebhookConfiguration",
  "MutatingWebhookConfiguration",
] as const;

export function isKind(name: string): name is Kind {
  return Object.hasOwn(KINDS, name);
}

export function groupOf(apiVersion: string): string {
  return apiVersion.includes("/") ? apiVersion.slice(0, apiVersion.indexOf("/")) : "";
}

/** Undefined for kinds that we do not read, such as Knative's Service or Flux's HelmChart. */
export function recogniseKind(apiVersion: string, kind: string): Kind | undefined {
  if (!isKind(kind)) return undefined;
  const group = groupOf(apiVersion);
  if (kind === "Ingress" && group === "extensions") return kind;
  return KINDS[kind].apiVersions.some((known) => groupOf(known) === group) ? kind : undefined;
}
