import { routePage, routeQuery } from "@/lib/server/reads";
import { route } from "@/lib/server/route";

export const GET = route(
  { access: "user", query: routeQuery, loading: "partial" },
  ({ view, query }) => routePage(view, query),
);
