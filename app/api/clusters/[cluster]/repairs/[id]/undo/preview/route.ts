import { previewUndo } from "@/lib/repair/write/undo";
import { briefQuery } from "@/lib/server/http/paging";
import { undoRequest, withPlanner } from "@/lib/server/api/repairs";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const POST = route(
  { access: "user", body: undoRequest, query: briefQuery },
  ({ cluster, params: { id = "" }, body, query }) =>
    previewUndo(withPlanner(cluster, query), id, body),
);

export const { DELETE, GET, OPTIONS, PATCH, PUT } = onlyMethods("POST");
