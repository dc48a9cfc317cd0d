import { MAX_VALIDATE_BYTES } from "@/lib/admission/validate";
import { diffJob, diffRequest } from "@/lib/server/api/diff";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const POST = route(
  { access: "user", body: diffRequest, maxBodyBytes: MAX_VALIDATE_BYTES, findings: false },
  ({ cluster: { run, source, options }, body }) =>
    run(diffJob, {
      ...body,
      namespace: body.namespace || options.namespace,
      isStale: source.status().connection === "stale",
    }),
);

export const { DELETE, GET, OPTIONS, PATCH, PUT } = onlyMethods("POST");
