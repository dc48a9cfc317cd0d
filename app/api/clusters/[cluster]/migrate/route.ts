import { inNamespace, migrateJob, migrationQuery } from "@/lib/server/api/migrate";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const GET = route(
  { access: "user", query: migrationQuery, findings: false },
  ({ cluster, query }) => cluster.run(migrateJob, inNamespace(cluster, query)),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
