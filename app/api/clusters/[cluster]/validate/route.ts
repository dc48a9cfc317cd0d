import * as z from "zod/mini";
import { MAX_VALIDATE_BYTES, validate } from "@/lib/admission/validate";
import { route } from "@/lib/server/route";

const body = z.object({ manifests: z.string(), namespace: z.optional(z.string()) });

export const POST = route(
  { access: "user", body, maxBodyBytes: MAX_VALIDATE_BYTES },
  ({ view: { snapshot, source, options }, body: { manifests, namespace } }) =>
    validate(snapshot, manifests, {
      defaultNamespace: namespace || options.namespace,
      ignore: options.ignore,
      isStale: source.status().connection === "stale",
      yunikornUrl: options.yunikornUrl,
    }),
);
