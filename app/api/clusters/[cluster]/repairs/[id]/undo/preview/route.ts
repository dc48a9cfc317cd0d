import { previewUndo } from "@/lib/repair/undo";
import { briefQuery } from "@/lib/server/paging";
import { route } from "@/lib/server/route";
import { briefIfAsked } from "@/lib/server/views/brief-effects";

export const POST = route(
  { access: "user", query: briefQuery },
  async ({ view, params: { id = "" }, query }) => briefIfAsked(await previewUndo(view, id), query),
);
