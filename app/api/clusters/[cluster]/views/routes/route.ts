import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { listQuery } from "@/lib/server/views/queries";
import { routesView } from "@/lib/server/views/routes";

export const GET = route(
  { access: "user", loading: "routes", query: listQuery },
  ({ cluster, query }) => routesView(cluster.snapshot, query, cluster.options.ignore),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
