import * as z from "zod/mini";
import { headerLines } from "@/lib/routing/request";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { optionalText } from "@/lib/server/views/queries";
import { traceView } from "@/lib/server/views/trace";

const traceQuery = z.object({
  url: z.string(),
  method: optionalText,
  headers: optionalText,
  via: optionalText,
  saw: optionalText,
});

export const GET = route({ access: "user", query: traceQuery }, ({ cluster, query }) => {
  const headers = headerLines(query.headers);
  return traceView(cluster.snapshot, { ...query, headers }, cluster.options.ignore, query.saw);
});

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
