import * as z from "zod/mini";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { listQuery, optionalText } from "@/lib/server/views/queries";
import { routeMapView } from "@/lib/server/views/route-map";

export const GET = route(
  { access: "user", loading: "routes", query: z.extend(listQuery, { host: optionalText }) },
  ({ cluster, query }) => routeMapView(cluster.snapshot, query, cluster.options.ignore),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
