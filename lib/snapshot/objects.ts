import type * as z from "zod/mini";
import type { GuardValue } from "./guard-values";
import type { HeaderFacts } from "./header-maps";
import type { Kind } from "./kinds";
import type { Placeholder } from "./placeholders";
import * as cloud from "./shapes/cloud";
import type { Metadata } from "./shapes/common";
import * as gatewayApi from "./shapes/gateway-api";
import { httpRouteFilter, POLICY_SHAPES } from "./shapes/gateway-policies";
import * as networking from "./shapes/networking";
import * as operators from "./shapes/operators";
import * as traefik from "./shapes/traefik";
import * as unmodelled from "./shapes/unmodelled-routes";
import * as workloads from "./shapes/workloads";
import type { Invalid } from "./validation";

/** The allowlist of fields per kind. It validates, trims and types every object that we keep. */
export const SHAPES = {
  Ingress: networking.ingress,
  IngressClass: networking.ingressClass,
  NetworkPolicy: networking.networkPolicy,
  Service: networking.service,
  EndpointSlice: networking.endpointSlice,
  Pod: workloads.pod,
  Node: workloads.node,
  Namespace: {},
  Event: workloads.event,
  ConfigMap: workloads.configMap,
  Secret: workloads.secret,
  Deployment: workloads.workload,
  DaemonSet: workloads.workload,
  StatefulSet: workloads.workload,
  Job: workloads.job,
  ValidatingWebhookConfiguration: networking.webhookConfiguration,
  MutatingWebhookConfiguration: networking.webhookConfiguration,
  RayCluster: operators.rayCluster,
  RayService: operators.rayService,
  ArgoCD: operators.argoCd,
  Application: operators.application,
  HelmChart: operators.helmChart,
  HelmChartConfig: operators.helmChartConfig,
  Kustomization: operators.kustomization,
  HelmRelease: operators.helmRelease,
  Middleware: networking.middleware,
  GatewayClass: gatewayApi.gatewayClass,
  Gateway: gatewayApi.gateway,
  ListenerSet: gatewayApi.listenerSet,
  HTTPRoute: gatewayApi.httpRoute,
  GRPCRoute: gatewayApi.grpcRoute,
  TLSRoute: gatewayApi.streamRoute,
  TCPRoute: gatewayApi.streamRoute,
  ReferenceGrant: gatewayApi.referenceGrant,
  BackendTLSPolicy: gatewayApi.backendTlsPolicy,
  ...POLICY_SHAPES,
  HTTPRouteFilter: httpRouteFilter,
  IngressRoute: traefik.ingressRoute,
  IngressRouteTCP: traefik.ingressRouteTcp,
  TraefikService: traefik.traefikService,
  TLSOption: traefik.tlsOption,
  ServersTransport: {},
  VirtualService: unmodelled.virtualService,
  HTTPProxy: unmodelled.httpProxy,
  Route: unmodelled.openShiftRoute,
  VirtualServer: unmodelled.virtualServer,
  TransportServer: unmodelled.transportServer,
  Mapping: unmodelled.mapping,
  ApisixRoute: unmodelled.apisixRoute,
  RouteGroup: unmodelled.routeGroup,
  IngressClassParams: cloud.ingressClassParams,
  FrontendConfig: cloud.frontendConfig,
  IPAddressPool: networking.addressPool,
  L2Advertisement: networking.advertisement,
  BGPAdvertisement: networking.advertisement,
  CiliumLoadBalancerIPPool: {},
  Certificate: operators.certificate,
  Issuer: operators.issuer,
  ClusterIssuer: operators.issuer,
  Producer: operators.producer,
} satisfies Record<Kind, z.core.$ZodLooseShape>;

export type CertificateFacts =
  | { state: "valid"; names: string[]; notBefore: number; notAfter: number }
  | { state: "invalid"; problem: string }
  | { state: "unseen"; reason: string };

export type QueueVerdict =
  { state: "allowed" } | { state: "refused" | "unchecked"; reason: string };

/** Facts drawn from fields that trimming drops, or from outside the object. */
export interface Notes {
  /** Field managers that use server-side apply, whose next apply can conflict with a live patch. */
  appliers?: string[];
  /** When a route or a Gateway was last written to, apart from its status. */
  changedAt?: number;
  /** The manifest as written, when its API version was removed and the object is its conversion. */
  original?: RawObject;
  /** What the API server would refuse in a manifest from a file. */
  invalid?: Invalid;
  /** Why a route in a file is left unchecked, though it is within the limit for one route. */
  oversized?: string;
  /** `ingressClass` values in an ArgoCD's last-applied configuration, by block path. */
  prunedClasses?: Record<string, string>;
  /** An operator has yet to make it: it is part of a prediction. */
  predicted?: true;
  /** Its address is one that a controller has yet to write. */
  addressPredicted?: true;
  /** The fields of a manifest in a file that hold a `${VAR}`. */
  placeholders?: Placeholder[];
  certificate?: CertificateFacts;
  queueVerdict?: QueueVerdict;
  headers?: HeaderFacts;
  /** What may be kept of the guards that trimming hides, by ConfigMap key or Middleware type. */
  guardValues?: Record<string, GuardValue>;
}

export type RawObject = Record<string, unknown>;

export type ObjectOf<K extends Kind> = K extends Kind
  ? {
      apiVersion: string;
      kind: K;
      metadata: Metadata;
      notes?: Notes;
    } & (keyof (typeof SHAPES)[K] extends never
      ? unknown
      : z.infer<z.ZodMiniObject<(typeof SHAPES)[K]>>)
  : never;

export type KubeObject = ObjectOf<Kind>;

export type Ingress = ObjectOf<"Ingress">;
export type IngressRoute = ObjectOf<"IngressRoute">;
export type IngressClass = ObjectOf<"IngressClass">;
export type Service = ObjectOf<"Service">;
export type EndpointSlice = ObjectOf<"EndpointSlice">;
export type Pod = ObjectOf<"Pod">;
export type Workload = ObjectOf<"Deployment" | "DaemonSet" | "StatefulSet">;
export type WebhookConfiguration = ObjectOf<
  "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration"
>;
export type RayCluster = ObjectOf<"RayCluster">;
export type ArgoCd = ObjectOf<"ArgoCD">;
export type HelmChart = ObjectOf<"HelmChart">;
export type Producer = ObjectOf<"Producer">;
export type Middleware = ObjectOf<"Middleware">;

export type ServicePort = NonNullable<NonNullable<Service["spec"]>["ports"]>[number];
export type PodSpec = NonNullable<Pod["spec"]>;
export type Container = NonNullable<PodSpec["containers"]>[number];
export type Labels = Record<string, string>;
