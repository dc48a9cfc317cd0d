import { changeFor } from "@/lib/snapshot/changes";
import { convertLegacyIngress } from "@/lib/snapshot/legacy-ingress";
import { rulesOf } from "@/lib/route-kinds";
import { nameOf, valueAt, type FieldPath } from "@/lib/snapshot/refs";
import { defineCheck, fault } from "../define";

export const apiVersionRemoved = defineCheck({
  id: "api-version-removed",
  family: "Manifests",
  severity: "error",
  title: "Ingress uses a removed API version",
  description:
    "A manifest uses `extensions/v1beta1` or `networking.k8s.io/v1beta1`, which Kubernetes stopped serving in 1.22. The other checks read its converted form, and offer their fixes once it is converted.",
  remedy: "Convert it to `networking.k8s.io/v1`.",
  subjects: ["Ingress"],
  reads: [],
  when: ({ object }) => object.notes?.original !== undefined,
  *run({ object: ingress }) {
    const original = ingress.notes?.original;
    if (!original) return;
    const converted = convertLegacyIngress(original);
    // Field by field, so that comments and layout around them survive in a file.
    const fields: FieldPath[] = rulesOf(ingress).flatMap(({ field, isDefault }) =>
      isDefault
        ? [["spec", "backend"], field]
        : [
            [...field, "pathType"],
            ...["serviceName", "servicePort", "service"].map((name) => [...field, "backend", name]),
          ],
    );
    const changes = changeFor(
      ingress,
      [["apiVersion"], ...fields].map((path) => ({ path, value: valueAt(converted, path) })),
    );
    yield fault({
      at: ["apiVersion"],
      summary: `Ingress ${nameOf(ingress)} uses the apiVersion ${String(original.apiVersion)}, which Kubernetes removed in 1.22.`,
      detail:
        "A current cluster refuses it. networking.k8s.io/v1 needs a pathType on each path, and writes a backend as service.name and service.port.",
      fixes: [
        {
          slug: "convert",
          title: "Convert it to networking.k8s.io/v1",
          plan: { changes },
          safe: true,
        },
      ],
      blocking: true,
    });
  },
});
