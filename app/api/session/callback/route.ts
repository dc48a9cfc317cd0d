import { appRoute } from "@/lib/server/route";
import { providerOf } from "@/lib/server/session";

export const GET = appRoute({ access: "public" }, ({ runtime, request }) =>
  providerOf(runtime).finish(request),
);
