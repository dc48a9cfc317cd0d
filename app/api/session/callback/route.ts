import { onlyMethods } from "@/lib/server/http/methods";
import { appRoute } from "@/lib/server/http/route";
import { providerOf } from "@/lib/server/auth/session";

export const GET = appRoute({ access: "public" }, ({ runtime, request }) =>
  providerOf(runtime).finish(request),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
