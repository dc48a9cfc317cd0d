import { getRepair } from "@/lib/repair/history";
import { route } from "@/lib/server/route";

export const GET = route({ access: "user" }, ({ view, params: { id = "" } }) =>
  getRepair(view, id),
);
