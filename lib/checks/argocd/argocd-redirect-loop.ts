import { controllerOwnerOf } from "@/lib/owners/generated";
import { editRoute } from "@/lib/owners/edits";
import { findPort } from "@/lib/routing/backends";
import { flagsOf, variableOf } from "@/lib/routing/flags";
import { isOn } from "@/lib/routing/models/nginx";
import { isTraefik, schemeByPort } from "@/lib/routing/models/traefik";
import type { Service } from "@/lib/snapshot/objects";
import { annotationPath, nameOf, refOf } from "@/lib/snapshot/refs";
import { hasSelector, targetPortOf } from "@/lib/snapshot/services";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { programOf } from "@/lib/snapshot/trim-containers";
import { containersOf, resolveTargetPort } from "@/lib/snapshot/workloads";
import { membersOf, type Member } from "../backends/service-members";
import { passthroughUnseen } from "../backends/backend-protocol-mismatch";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked } from "../define";
import {
  backendRulesOf,
  claimsFor,
  exposureOf,
  nginxKey,
  nginxIngressOf,
  setAnnotation,
  urlsOf,
} from "../ingress-facts";

const SERVER_PORT = 8080;

/** The argocd-server behind a Service, if it runs with TLS. */
function secureServerBehind(
  snapshot: Snapshot,
  service: Service,
): Member | { unseen: string } | undefined {
  for (const member of hasSelector(service) ? membersOf(snapshot, service) : []) {
    const container = containersOf(member.sample).find(
      (candidate) => programOf(candidate) === "argocd-server",
    );
    if (!container) continue;
    const owner = controllerOwnerOf(snapshot, service);
    const variable = variableOf(snapshot, member.sample, container, "ARGOCD_SERVER_INSECURE");
    const flag = flagsOf(snapshot, member.sample, container).get("insecure") ?? present(variable);
    if (
      flag?.toLowerCase() === "true" ||
      (owner.state === "present" &&
        owner.value.kind === "ArgoCD" &&
        owner.value.spec?.server?.insecure)
    )
      return undefined;
    return flag === undefined && variable.state === "unseen" ? { unseen: variable.reason } : member;
  }
  return undefined;
}

export const argocdRedirectLoop = defineCheck({
  id: "argocd-redirect-loop",
  family: "Argo CD",
  severity: "error",
  title: "Argo CD redirects in a loop",
  description:
    "The controller forwards plain HTTP to an argocd-server that runs with TLS, which redirects every such request to HTTPS. `--insecure`, `server.insecure`, an HTTPS or gRPC backend protocol and TLS passthrough are fine.",
  remedy: "Set `backend-protocol: HTTPS`, or run argocd-server with `--insecure`.",
  subjects: ["Ingress"],
  reads: ["controllers", "Pod", "Service"],
  needs: ["Service"],
  *run({ snapshot, object: ingress }) {
    const rules = backendRulesOf(snapshot, ingress);
    // The name spares every other Ingress a look at its pods.
    const rule = rules.find(
      ({ backend }) => backend.name.endsWith("server") || backend.name.includes("argo"),
    );
    const service =
      rule && present(snapshot.get("Service", rule.backend.namespace, rule.backend.name));
    const port = service && findPort(service, rule.backend.port, true);
    if (!service || !port) return;

    const nginxIngress = nginxIngressOf(snapshot, ingress);
    const plainByNginx =
      nginxIngress &&
      /^(HTTP|)$/i.test(nginxIngress.loaded.values.get("backend-protocol") ?? "") &&
      !(
        nginxIngress.controller.settings.allowsPassthrough &&
        isOn(nginxIngress.loaded, "ssl-passthrough")
      );
    const saysScheme = Object.keys({
      ...service.metadata.annotations,
      ...ingress.metadata.annotations,
    }).some((key) => /serversscheme$|backend-protocol$|ssl-passthrough$/.test(key));
    const plainByTraefik =
      !nginxIngress &&
      claimsFor(snapshot, ingress).controllers.some(isTraefik) &&
      schemeByPort(port) === "http" &&
      !saysScheme;
    const server =
      plainByNginx || plainByTraefik ? secureServerBehind(snapshot, service) : undefined;
    if (!server) return;
    if ("unseen" in server)
      return yield notChecked("Whether argocd-server runs with --insecure", server.unseen);
    if (resolveTargetPort(server.sample, targetPortOf(port)) !== SERVER_PORT) return;

    if (
      nginxIngress &&
      isOn(nginxIngress.loaded, "ssl-passthrough") &&
      !nginxIngress.controller.workload
    )
      return yield passthroughUnseen();

    const key = nginxIngress && nginxKey(nginxIngress, "backend-protocol");
    const alone = rules.every(({ backend }) => backend.name === service.metadata.name);
    const passthrough =
      nginxIngress && isOn(nginxIngress.loaded, "ssl-passthrough")
        ? " ssl-passthrough is ignored, because the controller runs without --enable-ssl-passthrough."
        : "";
    yield fault({
      at: key ? annotationPath(key) : rule.field,
      summary: `Ingress ${nameOf(ingress)} sends plain HTTP to Argo CD, which redirects it in a loop.`,
      detail: `argocd-server runs without --insecure, so it answers plain HTTP with a 307 to the same HTTPS URL, and browsers give up with "too many redirects".${passthrough}`,
      related: [server.ref, refOf(service)],
      urls: urlsOf(snapshot, [rule]),
      fixes:
        key && alone
          ? [
              {
                slug: "use-https",
                title: "Set backend-protocol to HTTPS",
                plan: editRoute(snapshot, ingress, [setAnnotation(key, "HTTPS")]),
                consequence:
                  exposureOf(snapshot, ingress) ??
                  "Argo CD becomes usable by anyone who can reach the controller.",
              },
            ]
          : [],
      explains: [CAUSE.protocol(ingress)],
    });
  },
});
