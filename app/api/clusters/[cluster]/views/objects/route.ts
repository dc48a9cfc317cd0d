import * as z from "zod/mini";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { LISTED_KINDS } from "@/lib/server/views/facts";
import { objectsView } from "@/lib/server/views/objects";
import { listQuery } from "@/lib/server/views/queries";

export const GET = route(
  { access: "user", query: z.extend(listQuery, { kind: z.enum(LISTED_KINDS) }) },
  ({ cluster, query }) => objectsView(cluster.snapshot, query.kind, query, cluster.options.ignore),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
