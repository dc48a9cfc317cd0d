import { eventStream } from "@/lib/server/api/events";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const GET = route(
  { access: "user", loading: "ignore", findings: false },
  ({ runtime, params: { cluster = "" }, request }) => eventStream(runtime, cluster, request),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
