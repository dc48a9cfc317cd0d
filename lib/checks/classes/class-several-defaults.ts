import { listOf } from "@/lib/shared/text";
import { defaultClasses } from "@/lib/routing/classes";
import { changeFor } from "@/lib/snapshot/changes";
import { byName } from "@/lib/snapshot/object-table";
import { annotationPath, refOf } from "@/lib/snapshot/refs";
import { DEFAULT_CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { defineCheck, fault } from "../define";
import { setAnnotation } from "../ingress-facts";

/** Each one patches every other class. */
const MOST_FIXES = 10;

export const classSeveralDefaults = defineCheck({
  id: "class-several-defaults",
  family: "Classes",
  severity: "warning",
  title: "Several default classes",
  description:
    'More than one IngressClass has `is-default-class: "true"`. Only that exact value counts.',
  remedy: "Keep the annotation on one class.",
  subjects: ["IngressClass"],
  reads: ["IngressClass"],
  *run({ snapshot, object: ingressClass }) {
    const newestFirst = defaultClasses(snapshot);
    if (newestFirst.some((other) => byName(other, ingressClass) < 0)) return;
    const defaults = newestFirst.toSorted(byName);
    if (defaults.length < 2 || defaults[0]?.metadata.name !== ingressClass.metadata.name) return;
    const at = annotationPath(DEFAULT_CLASS_ANNOTATION);
    yield fault({
      at,
      summary: `IngressClasses ${listOf(defaults.map(({ metadata }) => metadata.name))} are each marked as the default class.`,
      detail: `A new Ingress with no class gets the newest of them, now ${newestFirst[0]?.metadata.name}, which may not be the controller that its author expects. Before Kubernetes 1.25 it is refused.`,
      evidence: defaults.slice(1).map((other) => ({ object: refOf(other), field: at })),
      fixes: defaults.slice(0, MOST_FIXES).map((kept) => ({
        slug: `keep-${kept.metadata.name}`,
        title: `Keep ${kept.metadata.name} as the only default`,
        plan: {
          changes: defaults
            .filter((other) => other !== kept)
            .flatMap((other) =>
              changeFor(other, [setAnnotation(DEFAULT_CLASS_ANNOTATION, undefined)]),
            ),
        },
        consequence: `New Ingresses with no class go to ${kept.metadata.name}. Existing ones keep their class.`,
      })),
    });
  },
});
