import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { objectView } from "@/lib/server/views/objects";
import { objectQuery } from "@/lib/server/views/queries";

export const GET = route({ access: "user", query: objectQuery }, ({ cluster, query }) =>
  objectView(cluster.snapshot, query, cluster.options.ignore),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
