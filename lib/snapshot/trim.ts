import { EVENT_ROUTE_KINDS } from "./well-known";
import { isRecord } from "@/lib/shared/collections";
import { isEnvoyObject, trimEnvoyObject } from "./envoy-settings";
import { middlewareValue, settingValue, type GuardValue } from "./guard-values";
import { headerFactsOf } from "./header-maps";
import type { ArgoCd, KubeObject, Middleware, ObjectOf, RawObject } from "./objects";
import { valueAt } from "./refs";
import { SERVICE_NAME_LABEL } from "./services";
import { middleware } from "./shapes/networking";
import { trimPodSpec } from "./trim-containers";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

const CONTROLLER_SETTING =
  /^(ssl-|force-ssl-|preserve-trailing-slash$|use-port-in-redirects$|service-upstream$|http-redirect-code$|no-tls-redirect-locations$|use-forwarded-headers$|use-proxy-protocol$|relative-redirects$|no-auth-locations$|global-allowed-response-headers$|allow-snippet-annotations$|annotations-risk-level$|strict-validate-path-type$|allow-cross-namespace-resources$|annotation-value-word-blocklist$|custom-http-errors$|proxy-(connect|read|send)-timeout$|proxy-(body|buffer|busy-buffers)-size$|proxy-buffers-number$|large-client-header-buffers$|server\.insecure$)(?!session)/;

/** Settings whose presence changes an answer and whose text may hold credentials. */
const PRESENCE_ONLY =
  /^((http|server|location|main)-snippet|global-auth-url|block-(cidrs|user-agents|referers)|(white|deny)list-source-range|enable-modsecurity)$/;

/** Whether the snapshot keeps this ConfigMap key with its value. */
export function isControllerSetting(key: string): boolean {
  return CONTROLLER_SETTING.test(key);
}

export const HIDDEN_VALUE = "(hidden)";

/** Stands for a `global-auth-url` that ingress-nginx cannot use. */
export const NO_URL = "(hidden, and no valid URL)";

export const YUNIKORN_CONFIG_MAPS = ["yunikorn-defaults", "yunikorn-configs"];

/** Drops, in place, what the allowlisted shape lets through but is bulky or may be secret. */
export function trim(object: KubeObject, raw: RawObject): void {
  const lastApplied = object.metadata.annotations?.[LAST_APPLIED];
  // An emptied map stays, because a patch must know whether the parent of a key exists.
  if (lastApplied !== undefined)
    object.metadata.annotations =
      pick(object.metadata.annotations, (key) => key !== LAST_APPLIED) ?? {};
  noteAppliers(object, raw);
  if (EVENT_ROUTE_KINDS.some((kind) => kind === object.kind)) noteLastChange(object, raw);
  if (isEnvoyObject(object)) return trimEnvoyObject(object);

  switch (object.kind) {
    case "Pod":
      object.metadata.annotations = pick(
        object.metadata.annotations,
        (key) => key === "ray.io/kuberay-version",
      );
      return trimPodSpec(object.spec);
    case "Deployment":
    case "DaemonSet":
    case "StatefulSet":
      return trimPodSpec(object.spec?.template?.spec);
    case "RayCluster":
    case "RayService": {
      const spec = object.kind === "RayCluster" ? object.spec : object.spec?.rayClusterConfig;
      for (const group of [spec?.headGroupSpec, ...(spec?.workerGroupSpecs ?? [])])
        trimPodSpec(group?.template?.spec);
      return;
    }
    case "EndpointSlice":
      object.metadata = {
        name: object.metadata.name,
        namespace: object.metadata.namespace,
        labels: pick(object.metadata.labels, (key) => key === SERVICE_NAME_LABEL),
      };
      return;
    case "Secret":
    case "Node":
    case "Job":
      delete object.metadata.annotations;
      return;
    case "ConfigMap":
      return trimConfigMap(object);
    case "Middleware":
      return trimMiddleware(object);
    case "ArgoCD":
      return notePrunedClasses(object, lastApplied);
  }
}

function pick(
  map: Record<string, string> | undefined,
  keep: (key: string) => boolean,
): Record<string, string> | undefined {
  let kept: Record<string, string> | undefined;
  for (const key in map) if (keep(key)) (kept ??= {})[key] = map[key] ?? "";
  return kept;
}

function noteAppliers(object: KubeObject, raw: RawObject): void {
  const entries = valueAt(raw, ["metadata", "managedFields"]);
  if (!Array.isArray(entries)) return;
  const appliers = entries.filter(
    (entry) => isRecord(entry) && entry.operation === "Apply" && !entry.subresource,
  );
  if (appliers.length > 0)
    object.notes = { appliers: appliers.map((entry) => String(entry.manager)) };
}

function noteLastChange(object: KubeObject, raw: RawObject): void {
  const entries = valueAt(raw, ["metadata", "managedFields"]);
  const times = (Array.isArray(entries) ? entries : []).map((entry) =>
    isRecord(entry) && !entry.subresource ? Date.parse(String(entry.time)) || 0 : 0,
  );
  const changedAt = Math.max(0, ...times);
  // The write that created it may be stamped a second late.
  if (changedAt > Date.parse(object.metadata.creationTimestamp ?? "") + 1000)
    object.notes = { ...object.notes, changedAt };
}

const isKubeVipPool = (key: string): boolean => /^(cidr|range)-/.test(key);

function trimConfigMap(configMap: ObjectOf<"ConfigMap">): void {
  const { name } = configMap.metadata;
  if (YUNIKORN_CONFIG_MAPS.includes(name)) {
    const isQueueSetting = (key: string): boolean =>
      /\.yaml(\.gz)?$/i.test(key) || key === "service.policyGroup";
    configMap.data = pick(configMap.data, isQueueSetting);
    configMap.binaryData = pick(configMap.binaryData, isQueueSetting);
    return;
  }
  delete configMap.binaryData;
  if (!configMap.data) return;
  const kept: Record<string, string> = {};
  for (const [key, value] of Object.entries(configMap.data)) {
    if (key === "global-auth-url" && !mayBeAuthUrl(value)) kept[key] = NO_URL;
    else if (PRESENCE_ONLY.test(key))
      kept[key] = value === "" || value === "false" ? value : HIDDEN_VALUE;
    else if (CONTROLLER_SETTING.test(key) || (name === "kubevip" && isKubeVipPool(key)))
      kept[key] = value;
    // kube-vip's ConfigMap may have any name, and of another one only the keys are safe to keep.
    else if (isKubeVipPool(key)) kept[key] = HIDDEN_VALUE;
    if (PRESENCE_ONLY.test(key) && kept[key] === HIDDEN_VALUE && value !== HIDDEN_VALUE)
      noteGuardValue(configMap, key, settingValue(key, value));
  }
  const dropped = Object.entries(configMap.data).filter(([key]) => !Object.hasOwn(kept, key));
  if (dropped.length > 0) configMap.notes = { ...configMap.notes, headers: headerFactsOf(dropped) };
  configMap.data = kept;
}

function mayBeAuthUrl(value: string): boolean {
  const host = /^[a-z][a-z\d+.-]*:\/\/([^/?#]+)/i.exec(value)?.[1];
  return (
    ["", HIDDEN_VALUE].includes(value) ||
    value.includes("${") ||
    (host !== undefined && !host.includes(".."))
  );
}

function noteGuardValue(object: KubeObject, key: string, value: GuardValue | undefined): void {
  if (value)
    object.notes = { ...object.notes, guardValues: { ...object.notes?.guardValues, [key]: value } };
}

function trimMiddleware(object: Middleware): void {
  const { spec } = object;
  const modelled = middleware.spec.def.innerType.shape;
  for (const type of Object.keys(spec ?? {})) {
    noteGuardValue(object, type, middlewareValue(type, spec?.[type]));
    if (spec && !Object.hasOwn(modelled, type)) spec[type] = {};
  }
}

export const ARGO_INGRESS_BLOCKS = [
  "server.ingress",
  "server.grpc.ingress",
  "applicationSet.webhookServer.ingress",
  "grafana.ingress",
  "prometheus.ingress",
] as const;

/** The API server prunes `ingressClass`, so this annotation is its only trace in a cluster. */
function notePrunedClasses(argo: ArgoCd, lastApplied: string | undefined): void {
  if (!lastApplied?.includes('"ingressClass"')) return;
  let applied: unknown;
  try {
    applied = JSON.parse(lastApplied);
  } catch {
    return; // Anyone can write the annotation; unreadable text holds no evidence.
  }
  const prunedClasses: Record<string, string> = {};
  for (const block of ARGO_INGRESS_BLOCKS) {
    const value = valueAt(applied, ["spec", ...block.split("."), "ingressClass"]);
    if (typeof value === "string") prunedClasses[block] = value;
  }
  argo.notes = { ...argo.notes, prunedClasses };
}
