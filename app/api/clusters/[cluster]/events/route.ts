import { eventStream } from "@/lib/server/events";
import { route } from "@/lib/server/route";

export const GET = route(
  { access: "user", loading: "ignore" },
  ({ runtime, params: { cluster = "" }, request }) => eventStream(runtime, cluster, request),
);
