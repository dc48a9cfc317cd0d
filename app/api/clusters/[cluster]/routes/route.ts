import { routePage, routeQuery } from "@/lib/server/api/reads";
import { route } from "@/lib/server/http/route";

export const GET = route(
  { access: "user", query: routeQuery, loading: "partial", findings: false },
  ({ cluster, query }) => routePage(cluster, query),
);
