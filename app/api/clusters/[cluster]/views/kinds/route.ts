import { route } from "@/lib/server/http/route";
import { kindsView } from "@/lib/server/views/overview";

export const GET = route({ access: "user", findings: false }, ({ cluster }) =>
  kindsView(cluster.snapshot),
);
