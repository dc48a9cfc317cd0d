import { previewUndo } from "@/lib/repair/undo";
import { route } from "@/lib/server/route";

export const POST = route({ access: "user" }, ({ view, params: { id = "" } }) =>
  previewUndo(view, id),
);
