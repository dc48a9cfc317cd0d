import { probedTrace, probeRequest } from "@/lib/server/api/probes";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

/** A POST, so that no link, prefetch or other site can make the dashboard send traffic. */
export const POST = route(
  { access: "user", body: probeRequest },
  ({ runtime, cluster, body, signal }) => probedTrace(runtime, cluster, body, signal),
);

export const { DELETE, GET, OPTIONS, PATCH, PUT } = onlyMethods("POST");
