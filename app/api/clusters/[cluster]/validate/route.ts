import * as z from "zod/mini";
import { MAX_VALIDATE_BYTES } from "@/lib/admission/validate";
import { validateJob } from "@/lib/server/api/validate";
import { briefQuery } from "@/lib/server/http/paging";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

const body = z.object({ manifests: z.string(), namespace: z.optional(z.string()) });

export const POST = route(
  { access: "user", body, query: briefQuery, maxBodyBytes: MAX_VALIDATE_BYTES },
  ({ cluster: { run, source, options }, body: { manifests, namespace }, query }) =>
    run(validateJob, {
      manifests,
      brief: query.brief,
      defaultNamespace: namespace || options.namespace,
      ignore: options.ignore,
      isStale: source.status().connection === "stale",
      yunikornUrl: options.yunikornUrl,
    }),
);

export const { DELETE, GET, OPTIONS, PATCH, PUT } = onlyMethods("POST");
