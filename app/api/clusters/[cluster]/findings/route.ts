import { findingPage, findingQuery } from "@/lib/server/api/reads";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const GET = route(
  { access: "user", query: findingQuery, loading: "partial" },
  ({ cluster, query }) => findingPage(cluster, query),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
