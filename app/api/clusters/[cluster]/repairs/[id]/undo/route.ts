import { undoRepair } from "@/lib/repair/undo";
import { briefQuery } from "@/lib/server/paging";
import { brieflyVerified, undoRequest } from "@/lib/server/repairs";
import { route } from "@/lib/server/route";
import { withBriefRefusal } from "@/lib/server/views/brief-effects";

export const POST = route(
  { access: "write", body: undoRequest, query: briefQuery },
  async ({ view, params: { id = "" }, body, query }) =>
    brieflyVerified(view, await withBriefRefusal(undoRepair(view, id, body), query)),
);
