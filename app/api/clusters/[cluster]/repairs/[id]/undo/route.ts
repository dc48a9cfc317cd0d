import { undoRepair } from "@/lib/repair/undo";
import { brieflyVerified, undoRequest } from "@/lib/server/repairs";
import { route } from "@/lib/server/route";

export const POST = route(
  { access: "write", body: undoRequest },
  async ({ view, params: { id = "" }, body }) =>
    brieflyVerified(view, await undoRepair(view, id, body)),
);
