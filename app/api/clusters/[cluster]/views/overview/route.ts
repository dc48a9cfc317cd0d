import { findingQuery } from "@/lib/server/api/reads";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { overviewView } from "@/lib/server/views/overview";

export const GET = route(
  { access: "user", loading: "routes", query: findingQuery },
  ({ cluster, query }) => overviewView(cluster, query),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
