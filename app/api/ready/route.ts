import { readiness } from "@/lib/server/api/readiness";
import { onlyMethods } from "@/lib/server/http/methods";
import { appRoute } from "@/lib/server/http/route";

export const GET = appRoute({ access: "public" }, ({ runtime }) => readiness(runtime));

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
