import { findPort } from "@/lib/routing/backends";
import { schemeByPort } from "@/lib/routing/models/traefik";
import { optionOf } from "@/lib/routing/models/traefik/providers/ingress/annotations";
import { nameOf, refOf, valueAt } from "@/lib/snapshot/refs";
import { present } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault } from "../define";
import { backendRulesOf, urlsOf } from "../ingress-facts";
import { isServedByTraefik, settingsUnread, traefikOfRoute } from "./route-facts";
import { traefikOf } from "./traefik-facts";

export const traefikBackendUnverifiable = defineCheck({
  id: "traefik-backend-unverifiable",
  family: "Backends",
  severity: "error",
  title: "Traefik cannot verify an HTTPS backend",
  description:
    "Traefik uses HTTPS for a Service port that is 443 or whose name starts with `https`, and checks the certificate against the pod's address, which no public authority signs. A ServersTransport on the Service, Traefik's own `serversTransport` options, and an ExternalName are fine.",
  remedy:
    "Name a ServersTransport with `serverName` and `rootCAs` in the Service's `service.serverstransport` annotation or the IngressRoute's `serversTransport`, or use a plain HTTP port.",
  subjects: ["Ingress", "IngressRoute"],
  reads: ["routing"],
  needs: ["Service"],
  when: isServedByTraefik,
  *run({ snapshot, object: route }) {
    const traefik =
      route.kind === "Ingress" ? traefikOf(snapshot, route) : traefikOfRoute(snapshot, route);
    if (!traefik || traefik.settings.hasBackendTrust) return;
    for (const rule of backendRulesOf(snapshot, route)) {
      const { backend } = rule;
      const service = present(snapshot.get("Service", backend.namespace, backend.name));
      const port = service && findPort(service, backend.port);
      if (!port || service.spec?.type === "ExternalName") continue;
      const isIngress = route.kind === "Ingress";
      const [scheme, transport] = isIngress
        ? ["serversscheme", "serverstransport"].map((name) => optionOf(service, `service.${name}`))
        : ["scheme", "serversTransport"].map((name) =>
            valueAt(route, [...rule.backends[0].field, name]),
          );
      if ((scheme || schemeByPort(port)) !== "https" || transport) continue;
      if (!traefik.settings.certain) {
        const what = `Whether Traefik trusts the certificate of Service ${nameOf(service)}`;
        yield settingsUnread(what, traefik);
        continue;
      }
      const why = scheme
        ? `${isIngress ? "service.serversscheme" : "its scheme"} is https`
        : `the port is ${port.port === 443 ? 443 : `named ${port.name}`}`;
      const misplaced =
        isIngress && optionOf(route, "service.serverstransport")
          ? " The Ingress has a service.serverstransport annotation, but Traefik reads it only on the Service."
          : "";
      yield fault({
        key: `${service.metadata.name}:${port.port}`,
        at: rule.field,
        summary: `Traefik cannot verify the certificate of Service ${nameOf(service)}.`,
        detail: `Because ${why}, Traefik dials each pod's address with TLS and checks the certificate against that address, so requests get 500 and the log shows an x509 error. Give the Service a ServersTransport with serverName and rootCAs, or with insecureSkipVerify.${misplaced}`,
        evidence: [{ object: refOf(service), field: ["spec", "ports"] }],
        urls: urlsOf(snapshot, [rule]),
        symptomOf: [CAUSE.protocol(route), CAUSE.finding("backend-protocol-mismatch", route)],
      });
    }
  },
});
