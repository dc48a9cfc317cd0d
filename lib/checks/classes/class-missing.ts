import { CLASS_FIELD } from "@/lib/owners/edits";
import { classChoiceOf, defaultClasses } from "@/lib/routing/classes";
import {
  isNginxController,
  knownController,
  TRAEFIK_CONTROLLER,
} from "@/lib/routing/known-controllers";
import type { IngressClass } from "@/lib/snapshot/objects";
import { describe, nameOf } from "@/lib/snapshot/refs";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked } from "../define";
import { claimsFor, ingressUrls } from "../ingress-facts";
import { hasUnusualClass } from "../preconditions";
import { classFixes } from "./class-choices";
import { describeRefusals, foreignAddressOf, foreignAddressReason } from "./unclaimed";

function mayTakeClassless(snapshot: Snapshot, ingressClass: IngressClass): boolean {
  const controller = ingressClass.spec?.controller ?? "";
  if (controller === TRAEFIK_CONTROLLER || isNginxController(controller)) return false;
  const classless = knownController(controller)?.classless ?? "maybe";
  return (
    classless === "maybe" ||
    (classless === "as-default" && defaultClasses(snapshot).includes(ingressClass))
  );
}

export const classMissing = defineCheck({
  id: "class-missing",
  family: "Classes",
  severity: "error",
  title: "Ingress has no class",
  description:
    "The Ingress names no class and no controller takes it. The default class is filled in only on create, so it does not help an Ingress that already exists. Traefik, GKE and ingress-nginx with `--watch-ingress-without-class` take classless Ingresses.",
  remedy: "Set `spec.ingressClassName`, on the owner if the Ingress is generated.",
  subjects: ["Ingress"],
  reads: ["controllers", "Node", "Service"],
  checksPlanned: true,
  when: hasUnusualClass,
  *run({ snapshot, object: ingress }) {
    const { field, annotation } = classChoiceOf(snapshot, ingress);
    if (field !== undefined || annotation !== undefined) return;
    const claims = claimsFor(snapshot, ingress);
    if (claims.controllers.length > 0) return;

    const what = `Whether a controller takes classless ${describe(ingress)}`;
    const taker = listAll(snapshot, "IngressClass").items.find((candidate) =>
      mayTakeClassless(snapshot, candidate),
    );
    const address = foreignAddressOf(snapshot, ingress);
    if (claims.unseen) return yield notChecked(what, claims.unseen);
    if (address) return yield notChecked(what, foreignAddressReason(address));
    if (taker)
      return yield notChecked(
        what,
        `the controller of class ${taker.metadata.name} may, and we do not model it.`,
      );

    const [byDefault] = defaultClasses(snapshot);
    const why = byDefault
      ? `Class ${byDefault.metadata.name} is the default, but the API server fills that in only on create, and an operator may clear it again.`
      : "No IngressClass is the default class.";
    const caveat = snapshot.coverage.Node
      ? "We cannot see the Nodes, which would show GKE, whose own controller takes such an Ingress. "
      : "";
    yield fault({
      severity: caveat ? "warning" : "error",
      at: CLASS_FIELD,
      summary: `Ingress ${nameOf(ingress)} has no class, so no controller takes it.`,
      detail: `None of its rules is served. ${why} ${caveat}${describeRefusals(claims)}`.trim(),
      urls: ingressUrls(snapshot, [ingress]),
      fixes: classFixes(snapshot, [ingress]),
      symptomOf: [CAUSE.class(ingress)],
    });
  },
});
