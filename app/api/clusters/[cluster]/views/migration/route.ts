import * as z from "zod/mini";
import { inNamespace, migrationQuery } from "@/lib/server/api/migrate";
import { pageQuery } from "@/lib/server/http/paging";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { migrationViewJob } from "@/lib/server/views/migration";

export const GET = route(
  { access: "user", query: z.extend(migrationQuery, pageQuery), findings: false },
  ({ cluster, query }) => cluster.run(migrationViewJob, inNamespace(cluster, query)),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
