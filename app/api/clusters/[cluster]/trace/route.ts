import { traceBody, tracesOf } from "@/lib/server/api/reads";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const GET = route({ access: "user" }, ({ cluster, request }) =>
  tracesOf(cluster, new URL(request.url).searchParams),
);

export const POST = route({ access: "user", body: traceBody }, ({ cluster, request, body }) =>
  tracesOf(cluster, new URL(request.url).searchParams, body),
);

export const { DELETE, OPTIONS, PATCH, PUT } = onlyMethods("GET", "POST");
