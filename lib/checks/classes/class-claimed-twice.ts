import { listOf } from "@/lib/shared/text";
import { CLASS_FIELD } from "@/lib/owners/edits";
import { isNginx } from "@/lib/routing/models/nginx";
import { isTraefik } from "@/lib/routing/models/traefik";
import type { Controller } from "@/lib/routing/types";
import { nameOf } from "@/lib/snapshot/refs";
import { listAll } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault } from "../define";
import { claimsFor, ingressUrls } from "../ingress-facts";
import { hasUnusualClass } from "../preconditions";
import { controllersWithClass, setClass } from "./class-choices";

/** A Deployment and a DaemonSet behind one published Service are one controller in two parts. */
function identityOf({ id, publishedService }: Controller): string {
  return publishedService ? `${publishedService.namespace}/${publishedService.name}` : id;
}

export const classClaimedTwice = defineCheck({
  id: "class-claimed-twice",
  family: "Classes",
  severity: "warning",
  title: "Two controllers take one Ingress",
  description:
    "More than one controller serves the Ingress, so it is reachable through each, and they can overwrite each other's address in its status. Workloads that publish the same Service count as one. Traefik's NGINX provider beside ingress-nginx is a migration, and only advice.",
  remedy:
    "Give the Ingress a class that only one serves, or give each controller its own `--controller-class`.",
  subjects: ["Ingress"],
  reads: ["controllers"],
  needs: ["workloads"],
  when: hasUnusualClass,
  *run({ snapshot, object: ingress }) {
    const { controllers } = claimsFor(snapshot, ingress);
    if (new Set(controllers.map(identityOf)).size < 2) return;

    const className = ingress.spec?.ingressClassName;
    const migrating =
      className !== undefined &&
      controllers.filter(isNginx).length === 1 &&
      controllers.length === 2 &&
      controllers.some(isTraefik);
    const sole = listAll(snapshot, "IngressClass")
      .items.map(({ metadata }) => metadata.name)
      .filter((name) => controllersWithClass(snapshot, ingress, name).length === 1);
    yield fault({
      severity: migrating ? "info" : "warning",
      at: CLASS_FIELD,
      summary: `${controllers.length} controllers claim Ingress ${nameOf(ingress)}.`,
      detail: `${listOf(controllers.map(({ name }) => name))} each serve it${className === undefined ? ", because it names no class in spec.ingressClassName" : ` as class ${className}`}. It is reachable through all of them, and its address can flip between theirs.`,
      related: controllers.flatMap(({ workload }) => workload ?? []),
      urls: ingressUrls(snapshot, [ingress]),
      fixes: sole.map((name) => ({
        slug: `use-${name}`,
        title: `Use class ${name} only`,
        plan: setClass(snapshot, ingress, name),
        consequence: `Only the controller of class ${name} serves it afterwards, so DNS must point there.`,
      })),
      symptomOf: [CAUSE.class(ingress)],
    });
  },
});
