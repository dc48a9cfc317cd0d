import { undoRepair } from "@/lib/repair/write/undo";
import { briefQuery } from "@/lib/server/http/paging";
import { brieflyVerified, undoRequest, withPlanner } from "@/lib/server/api/repairs";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const POST = route(
  { access: "write", body: undoRequest, query: briefQuery },
  async ({ cluster, params: { id = "" }, body, query }) =>
    brieflyVerified(cluster, await undoRepair(withPlanner(cluster, query), id, body)),
);

export const { DELETE, GET, OPTIONS, PATCH, PUT } = onlyMethods("POST");
