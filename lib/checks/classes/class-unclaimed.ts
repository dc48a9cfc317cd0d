import { CLASS_FIELD } from "@/lib/owners/edits";
import { classChoiceOf, classControllerOf } from "@/lib/routing/classes";
import { runningControllers, servesController } from "@/lib/routing/controllers";
import { annotationPath, describe, nameOf } from "@/lib/snapshot/refs";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked } from "../define";
import { claimsFor, ingressUrls } from "../ingress-facts";
import { hasUnusualClass } from "../preconditions";
import { classFixes, isKnownToBeMissing } from "./class-choices";
import {
  describeClasses,
  describeRefusals,
  foreignAddressOf,
  foreignAddressReason,
} from "./unclaimed";

export const classUnclaimed = defineCheck({
  id: "class-unclaimed",
  family: "Classes",
  severity: "error",
  title: "No controller takes the Ingress",
  description:
    "The Ingress names a class, but every controller refuses it: its annotation matches no controller's `--ingress-class`, or a filter leaves it out. Annotations that a controller outside the cluster reads, such as `gce` and `alb`, are fine.",
  remedy: "Use a class that a running controller serves.",
  subjects: ["Ingress"],
  reads: ["controllers", "Service"],
  needs: ["workloads"],
  checksPlanned: true,
  when: hasUnusualClass,
  *run({ snapshot, object: ingress }) {
    const { field, annotation } = classChoiceOf(snapshot, ingress);
    const name = field ?? annotation;
    const claims = claimsFor(snapshot, ingress);
    if (
      name === undefined ||
      claims.controllers.some((controller) => !isKnownToBeMissing(snapshot, controller))
    )
      return;
    if (claims.refusals.some(({ cause }) => cause === "namespace")) return;

    // A class that is absent, or that nothing serves, has a check of its own.
    const controller = classControllerOf(snapshot, name);
    const isServed =
      controller.state === "present" &&
      runningControllers(snapshot).items.some((running) =>
        servesController(running, controller.value),
      );
    if (!isServed && (field !== undefined || controller.state === "present")) return;

    const what = `Whether a controller takes ${describe(ingress)}`;
    const address = foreignAddressOf(snapshot, ingress);
    if (claims.unseen) return yield notChecked(what, claims.unseen);
    if (address) return yield notChecked(what, foreignAddressReason(address));
    yield fault({
      at: field === undefined ? annotationPath(CLASS_ANNOTATION) : CLASS_FIELD,
      summary: `No controller takes Ingress ${nameOf(ingress)}, whose class${field === undefined ? " annotation" : ""} is "${name}".`,
      detail: `None of its rules is served. ${describeRefusals(claims) || "No ingress controller is running."} ${describeClasses(snapshot)}`,
      related: claims.refusals.flatMap(({ controller: { workload } }) => workload ?? []),
      urls: ingressUrls(snapshot, [ingress]),
      fixes: classFixes(snapshot, [ingress]),
      symptomOf: [CAUSE.class(ingress)],
    });
  },
});
