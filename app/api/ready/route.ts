import { readiness } from "@/lib/server/readiness";
import { appRoute } from "@/lib/server/route";

export const GET = appRoute({ access: "public" }, ({ runtime }) => readiness(runtime));
