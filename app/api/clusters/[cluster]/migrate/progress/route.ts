import { migrationProgressJob, progressRequest } from "@/lib/server/api/migrate";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const POST = route(
  { access: "user", body: progressRequest, maxBodyBytes: 1024 * 1024, findings: false },
  ({ cluster, body }) => cluster.run(migrationProgressJob, body.hosts),
);

export const { DELETE, GET, OPTIONS, PATCH, PUT } = onlyMethods("POST");
