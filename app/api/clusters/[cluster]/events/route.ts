import { eventStream } from "@/lib/server/api/events";
import { route } from "@/lib/server/http/route";

export const GET = route(
  { access: "user", loading: "ignore", findings: false },
  ({ runtime, params: { cluster = "" }, request }) => eventStream(runtime, cluster, request),
);
