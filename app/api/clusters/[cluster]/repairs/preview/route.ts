import { previewFix } from "@/lib/repair/preview";
import { inScope, previewRequest } from "@/lib/server/repairs";
import { route } from "@/lib/server/route";

export const POST = route({ access: "user", body: previewRequest }, ({ view, body }) =>
  previewFix(view, inScope(view, body)),
);
