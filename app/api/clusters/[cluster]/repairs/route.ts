import { applyFix } from "@/lib/repair/apply";
import { listRepairs } from "@/lib/repair/history";
import { briefQuery } from "@/lib/server/paging";
import { applyRequest, brieflyVerified, inScope } from "@/lib/server/repairs";
import { route } from "@/lib/server/route";
import { withBriefRefusal } from "@/lib/server/views/brief-effects";

export const GET = route({ access: "user" }, ({ view }) => listRepairs(view));

export const POST = route(
  { access: "write", body: applyRequest, query: briefQuery },
  async ({ view, body, query }) =>
    brieflyVerified(view, await withBriefRefusal(applyFix(view, inScope(view, body)), query)),
);
