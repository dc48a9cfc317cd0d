import { only } from "@/lib/shared/collections";
import { closest, listOf } from "@/lib/shared/text";
import { editRoute } from "@/lib/owners/edits";
import { hostsOf } from "@/lib/route-kinds";
import { ingressesOnHost } from "@/lib/route-kinds/ingress/lookups";
import { certificateCovers } from "@/lib/snapshot/certificates";
import { nameOf } from "@/lib/snapshot/refs";
import { CAUSE } from "../causes";
import { defineCheck, fault } from "../define";
import { claimsFor } from "../ingress-facts";
import { hasTls } from "../preconditions";

export const tlsHostUnused = defineCheck({
  id: "tls-host-unused",
  family: "TLS",
  severity: "warning",
  title: "TLS host matches no rule",
  description:
    "A host under `spec.tls` is served by no rule, alias or www redirect of any Ingress. It is a warning when a rule's host is left without TLS, which points to a typo, and advice when it is only an extra name. Controllers other than ingress-nginx and Traefik are not checked.",
  remedy: "Make the TLS host equal to the rule's host.",
  subjects: ["Ingress"],
  reads: ["controllers"],
  when: hasTls,
  *run({ snapshot, object: ingress }) {
    const tls = ingress.spec?.tls ?? [];
    const hosts = hostsOf(ingress);
    if (
      tls.length === 0 ||
      hosts.length === 0 ||
      hosts.includes("") ||
      !claimsFor(snapshot, ingress).controllers.some(({ byClass }) => !byClass)
    )
      return;
    const annotations = Object.entries(ingress.metadata.annotations ?? {});
    const aliases = annotations.flatMap(([key, value]) =>
      key.endsWith("/server-alias") ? value.split(",").map((alias) => alias.trim()) : [],
    );
    const twins = annotations.some(([key]) => key.endsWith("/from-to-www-redirect"))
      ? hosts.map((host) => (host.startsWith("www.") ? host.slice(4) : `www.${host}`))
      : [];
    const served = [...hosts, ...aliases, ...twins];
    const withoutTls = hosts.filter(
      (host) =>
        !certificateCovers(
          tls.flatMap((entry) => entry.hosts ?? []),
          host,
        ),
    );

    for (const [position, entry] of tls.entries()) {
      for (const [index, host] of (entry.hosts ?? []).entries()) {
        if (
          served.some((name) => certificateCovers([host], name) || certificateCovers([name], host))
        )
          continue;
        if (withoutTls.length === 0 && ingressesOnHost(snapshot, host).items.length > 0) continue;
        const at = ["spec", "tls", position, "hosts", index];
        const meant = only(withoutTls) ?? only(closest(host, withoutTls));
        yield fault({
          symptomOf: [CAUSE.written(ingress, ["host"])],
          key: host,
          severity: withoutTls.length > 0 ? "warning" : "info",
          at,
          summary: `The TLS host ${host} of Ingress ${nameOf(ingress)} matches none of its rules.`,
          detail:
            withoutTls.length > 0
              ? `Its rules serve ${listOf(withoutTls)}, which no TLS entry lists, so clients may get the default certificate there.`
              : "Every rule's host has TLS, so this only adds a name to the certificate.",
          urls: withoutTls.slice(0, 3).map((name) => `https://${name.replace("*", "example")}/`),
          fixes: meant
            ? [
                {
                  slug: "use-rule-host",
                  title: `Change it to ${meant}`,
                  plan: editRoute(snapshot, ingress, [{ path: at, value: meant }]),
                  consequence: `The certificate must name ${meant}. cert-manager, if used, issues it again without ${host}.`,
                },
              ]
            : [],
        });
      }
    }
  },
});
