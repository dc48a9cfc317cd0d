import * as z from "zod/mini";
import { ROUTE_KINDS } from "@/lib/route-kinds";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { playgroundJob } from "@/lib/server/views/playground";

const position = z.int().check(z.nonnegative());

const playRequest = z.object({
  address: z.object({
    kind: z.optional(z.enum(ROUTE_KINDS)),
    namespace: z.string(),
    name: z.string(),
    rule: position,
    path: position,
    fingerprint: z.optional(z.string()),
  }),
  edits: z.partial(
    z.object({
      path: z.string().check(z.maxLength(2000)),
      pathType: z.enum(["Exact", "Prefix", "ImplementationSpecific", "RegularExpression"]),
      rewriteTarget: z.string().check(z.maxLength(2000)),
    }),
  ),
});

// A POST that writes nothing: a query string could not tell an emptied field from an untouched one.
export const POST = route({ access: "user", body: playRequest }, ({ cluster, body }) =>
  cluster.run(playgroundJob, { ...body, ignore: cluster.options.ignore }),
);

export const { DELETE, GET, OPTIONS, PATCH, PUT } = onlyMethods("POST");
