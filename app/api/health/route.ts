import { appRoute } from "@/lib/server/route";

export const GET = appRoute({ access: "public" }, () => ({ status: "ok" }));
