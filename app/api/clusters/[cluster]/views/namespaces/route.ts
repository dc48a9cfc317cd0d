import { route } from "@/lib/server/http/route";
import { namespacesView } from "@/lib/server/views/overview";

export const GET = route({ access: "user", findings: false }, ({ cluster }) =>
  namespacesView(cluster.snapshot),
);
