import * as z from "zod/mini";
import { pageQuery } from "@/lib/server/http/paging";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { factView } from "@/lib/server/views/objects";
import { objectQuery } from "@/lib/server/views/queries";

const factQuery = z.extend(objectQuery, { label: z.string(), ...pageQuery });

export const GET = route({ access: "user", query: factQuery }, ({ cluster, query }) =>
  factView(cluster.snapshot, query),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
