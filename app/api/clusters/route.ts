import { onlyMethods } from "@/lib/server/http/methods";
import { appRoute } from "@/lib/server/http/route";

export const GET = appRoute({ access: "user" }, ({ runtime }) => runtime.clusters.entries);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
