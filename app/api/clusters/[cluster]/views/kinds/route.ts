import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";
import { kindsView } from "@/lib/server/views/overview";

export const GET = route({ access: "user", loading: "routes", findings: false }, ({ cluster }) =>
  kindsView(cluster.snapshot),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
