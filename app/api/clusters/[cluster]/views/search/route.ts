import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { listQuery } from "@/lib/server/views/queries";
import { searchView } from "@/lib/server/views/search";

export const GET = route({ access: "user", query: listQuery }, ({ cluster, query }) =>
  searchView(cluster.snapshot, query, cluster.options.ignore),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
