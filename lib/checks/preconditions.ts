import { CLASS_ANNOTATION } from "@/lib/routing/classes";
import type { Precondition } from "./define";
import { claimsFor, nginxViewOf } from "./ingress-facts";

export const hasTls: Precondition<"Ingress"> = ({ object }) => Boolean(object.spec?.tls?.length);

export const hasRewriteTarget: Precondition<"Ingress"> = ({ snapshot, object }) =>
  nginxViewOf(snapshot, object)?.loaded.values.has("rewrite-target") ?? false;

/** Anything but the usual case: no class annotation, and one controller in sight that takes it. */
export const hasDoubtfulClass: Precondition<"Ingress"> = ({ snapshot, object }) => {
  const { controllers } = claimsFor(snapshot, object);
  return (
    controllers.length !== 1 ||
    !controllers[0]?.workload ||
    object.metadata.annotations?.[CLASS_ANNOTATION] !== undefined
  );
};

export const isLoadBalancer: Precondition<"Service"> = ({ object }) =>
  object.spec?.type === "LoadBalancer";
