import { appRoute } from "@/lib/server/route";

export const GET = appRoute({ access: "user" }, ({ runtime }) => runtime.clusters.entries);
