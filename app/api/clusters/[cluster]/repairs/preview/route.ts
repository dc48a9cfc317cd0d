import { previewFix } from "@/lib/repair/preview/preview";
import { briefQuery } from "@/lib/server/http/paging";
import { inScope, previewRequest, withPlanner } from "@/lib/server/api/repairs";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const POST = route(
  { access: "user", body: previewRequest, query: briefQuery },
  ({ cluster, body, query }) => previewFix(withPlanner(cluster, query), inScope(cluster, body)),
);

export const { DELETE, GET, OPTIONS, PATCH, PUT } = onlyMethods("POST");
