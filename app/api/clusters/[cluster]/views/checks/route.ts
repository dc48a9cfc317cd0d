import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { checksView } from "@/lib/server/views/checks";
import { scopeQuery } from "@/lib/server/views/queries";

export const GET = route(
  { access: "user", query: scopeQuery, loading: "ignore" },
  ({ cluster, query }) => checksView(cluster.snapshot, query.namespace, cluster.options.ignore),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
