import { getRepair } from "@/lib/repair/history/history";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const GET = route({ access: "user" }, ({ cluster, params: { id = "" } }) =>
  getRepair(cluster, id),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
