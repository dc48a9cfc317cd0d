import { findingPage, findingQuery } from "@/lib/server/reads";
import { route } from "@/lib/server/route";

export const GET = route(
  { access: "user", query: findingQuery, loading: "partial" },
  ({ view, query }) => findingPage(view, query),
);
