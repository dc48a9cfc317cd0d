import { applyFix } from "@/lib/repair/write/apply";
import { listRepairs } from "@/lib/repair/history/history";
import { briefQuery } from "@/lib/server/http/paging";
import { applyRequest, brieflyVerified, inScope, withPlanner } from "@/lib/server/api/repairs";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const GET = route({ access: "user" }, ({ cluster }) => listRepairs(cluster));

export const POST = route(
  { access: "write", body: applyRequest, query: briefQuery },
  async ({ cluster, body, query }) =>
    brieflyVerified(cluster, await applyFix(withPlanner(cluster, query), inScope(cluster, body))),
);

export const { DELETE, OPTIONS, PATCH, PUT } = onlyMethods("GET", "POST");
