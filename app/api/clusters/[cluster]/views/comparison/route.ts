import * as z from "zod/mini";
import { PROVIDERS } from "@/lib/diagnosis/migration";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { comparisonJob } from "@/lib/server/views/comparison";
import { listQuery } from "@/lib/server/views/queries";

export const GET = route(
  { access: "user", query: z.extend(listQuery, { provider: z.enum(PROVIDERS) }), findings: false },
  ({ cluster, query }) => cluster.run(comparisonJob, query),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
