import { findPort } from "@/lib/routing/backends";
import { isUncontested } from "@/lib/routing/models/nginx";
import { rulesOf, type RouteKindName } from "@/lib/route-kinds";
import { present } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import type { Precondition } from "./define";
import { claimsFor, nginxIngressOf } from "./ingress-facts";
import type { TlsHolder } from "./tls/tls-entries";

export const hasTls: Precondition<TlsHolder["kind"]> = ({ object }) => {
  if (object.kind === "Ingress") return Boolean(object.spec?.tls?.length);
  if (object.kind === "IngressRoute") return Boolean(object.spec?.tls?.secretName);
  return object.spec?.listeners?.some(({ tls }) => tls?.certificateRefs?.length) ?? false;
};

export const hasRewriteTarget: Precondition<"Ingress"> = ({ snapshot, object }) =>
  nginxIngressOf(snapshot, object)?.loaded.values.has("rewrite-target") ?? false;

/** Anything but the usual case: no class annotation, and one controller in sight that takes it. */
export const hasUnusualClass: Precondition<"Ingress"> = ({ snapshot, object }) => {
  const { controllers } = claimsFor(snapshot, object);
  return (
    controllers.length !== 1 ||
    !controllers[0]?.workload ||
    object.metadata.annotations?.[CLASS_ANNOTATION] !== undefined
  );
};

export const mayBeContested: Precondition<RouteKindName> = ({ snapshot, object }) => {
  const nginxIngress = object.kind === "Ingress" && nginxIngressOf(snapshot, object);
  return (
    !nginxIngress ||
    claimsFor(snapshot, object).controllers.length > 1 ||
    !isUncontested(snapshot, nginxIngress.controller, nginxIngress.loaded)
  );
};

export const hasUnresolvedBackend: Precondition<RouteKindName> = ({ snapshot, object }) =>
  rulesOf(object).some(({ backends }) =>
    backends.some(({ service: backend }) => {
      const service = backend && present(snapshot.get("Service", backend.namespace, backend.name));
      return !service || !findPort(service, backend.port);
    }),
  );

export const isLoadBalancer: Precondition<"Service"> = ({ object }) =>
  object.spec?.type === "LoadBalancer";
