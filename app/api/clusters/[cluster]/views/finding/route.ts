import * as z from "zod/mini";
import { pageQuery } from "@/lib/server/http/paging";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { findingView } from "@/lib/server/views/finding";

export const GET = route(
  { access: "user", loading: "routes", query: z.object({ id: z.string(), ...pageQuery }) },
  ({ cluster, query }) => ({ found: findingView(cluster.snapshot, query, cluster.options.ignore) }),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
