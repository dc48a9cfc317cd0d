import { routePage, routeQuery } from "@/lib/server/api/reads";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const GET = route(
  { access: "user", query: routeQuery, loading: "partial", findings: false },
  ({ cluster, query }) => routePage(cluster, query),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
