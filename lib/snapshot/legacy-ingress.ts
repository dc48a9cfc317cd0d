import { isRecord } from "@/lib/shared/collections";
import type { RawObject } from "./objects";

const REMOVED_VERSIONS = new Set(["extensions/v1beta1", "networking.k8s.io/v1beta1"]);

export function isLegacyIngress(raw: RawObject): boolean {
  return raw.kind === "Ingress" && REMOVED_VERSIONS.has(String(raw.apiVersion));
}

/** Rewrites a v1beta1 Ingress as v1. Malformed parts pass through, for validation to report. */
export function convertLegacyIngress(raw: RawObject): RawObject {
  const converted = { ...raw, apiVersion: "networking.k8s.io/v1" };
  if (!isRecord(raw.spec)) return converted;
  const { backend, ...spec } = raw.spec;
  if (backend) spec.defaultBackend = convertBackend(backend);
  if (Array.isArray(spec.rules)) spec.rules = spec.rules.map(convertRule);
  return { ...converted, spec };
}

function convertRule(rule: unknown): unknown {
  if (!isRecord(rule) || !isRecord(rule.http) || !Array.isArray(rule.http.paths)) return rule;
  const paths = rule.http.paths.map((path: unknown) =>
    isRecord(path)
      ? {
          ...path,
          pathType: path.pathType ?? "ImplementationSpecific",
          backend: convertBackend(path.backend),
        }
      : path,
  );
  return { ...rule, http: { ...rule.http, paths } };
}

export function convertBackend(backend: unknown): unknown {
  if (!isRecord(backend) || backend.serviceName === undefined) return backend;
  const { serviceName, servicePort, ...rest } = backend;
  const numeric = typeof servicePort === "string" && /^\d+$/.test(servicePort);
  const port =
    typeof servicePort === "string" && !numeric
      ? { name: servicePort }
      : { number: numeric ? Number(servicePort) : servicePort };
  return { ...rest, service: { name: serviceName, port } };
}
