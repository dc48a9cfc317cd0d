import { uniqueBy } from "@/lib/shared/collections";
import { editDirectly, editRoute } from "@/lib/owners/edits";
import { claimsOf } from "@/lib/routing/claims";
import { isTraefik, type Traefik } from "@/lib/routing/models/traefik/config/settings";
import { rulesOf, type RouteObject } from "@/lib/route-kinds";
import { isServedByIngressProvider } from "@/lib/routing/models/traefik/table";
import type { Edit } from "@/lib/snapshot/changes";
import type { Ingress, Service } from "@/lib/snapshot/objects";
import { annotationPath, nameOf, refOf } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import type { Fault, FixDraft, Precondition } from "../define";
import { exposureOf, urlsOf } from "../ingress-facts";

/** An Ingress that Traefik's Ingress provider takes, and an object whose annotations it reads for it. */
export interface Annotated {
  snapshot: Snapshot;
  traefik: Traefik;
  ingress: Ingress;
  holder: Ingress | Service;
}

/** With two instances, the first speaks. */
export function traefikOf(snapshot: Snapshot, ingress: Ingress): Traefik | undefined {
  return claimsOf(snapshot, ingress)
    .controllers.filter(isTraefik)
    .find(
      (traefik) =>
        !traefik.version?.startsWith("1.") && isServedByIngressProvider(snapshot, traefik, ingress),
    );
}

export function servicesOf(snapshot: Snapshot, ingress: Ingress): Service[] {
  const found = rulesOf(ingress).flatMap(
    ({ backend }) =>
      (backend && present(snapshot.get("Service", backend.namespace, backend.name))) ?? [],
  );
  return uniqueBy(found, nameOf);
}

/** The Ingress itself, then its Services. Empty when Traefik does not take it. */
export function annotatedFor(snapshot: Snapshot, ingress: Ingress): Annotated[] {
  const traefik = traefikOf(snapshot, ingress);
  return traefik
    ? [ingress, ...servicesOf(snapshot, ingress)].map((holder) => ({
        snapshot,
        traefik,
        ingress,
        holder,
      }))
    : [];
}

/** Where a fault in one annotation is, and the URLs that pass through its holder. */
export function located(
  { snapshot, ingress, holder }: Annotated,
  key: string,
): Pick<Fault, "at" | "evidence" | "urls"> {
  const rules = rulesOf(ingress);
  if (holder === ingress) return { at: annotationPath(key), urls: urlsOf(snapshot, rules) };
  const using = rules.filter(({ backend }) => backend?.name === holder.metadata.name);
  return {
    at: using[0]?.field,
    evidence: [{ object: refOf(holder), field: annotationPath(key) }],
    urls: urlsOf(snapshot, using),
  };
}

/** The part of a fault that every cause of a dropped router shares. */
export function dropping(
  subject: Annotated,
  key: string,
  cause: string,
): Pick<Fault, "at" | "evidence" | "urls" | "detail" | "explains"> {
  const what =
    subject.holder === subject.ingress
      ? "every path of this Ingress"
      : "the paths that use this Service";
  return {
    ...located(subject, key),
    detail: `${cause} Traefik drops ${what}, so requests get 404 or go to another rule.`,
    explains: [CAUSE.reachability(subject.ingress)],
  };
}

export function annotationFix(
  { snapshot, ingress, holder }: Annotated,
  draft: Omit<FixDraft, "plan">,
  edits: Edit[],
): FixDraft {
  const plan =
    holder.kind === "Ingress" ? editRoute(snapshot, holder, edits) : editDirectly(holder, edits);
  return withExposure(snapshot, ingress, { ...draft, plan });
}

export const isOnTraefik: Precondition<"Ingress"> = ({ snapshot, object }) =>
  traefikOf(snapshot, object) !== undefined;

/** A fix that exposes something says so, and is not safe. */
export function withExposure(snapshot: Snapshot, route: RouteObject, fix: FixDraft): FixDraft {
  const exposure = exposureOf(snapshot, route);
  return {
    ...fix,
    safe: fix.safe && !exposure,
    consequence: [fix.consequence, exposure].filter(Boolean).join(" ") || undefined,
  };
}
