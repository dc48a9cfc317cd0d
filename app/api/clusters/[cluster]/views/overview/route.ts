import { findingQuery } from "@/lib/server/reads";
import { route } from "@/lib/server/route";
import { overviewView } from "@/lib/server/views/overview";

export const GET = route({ access: "user", query: findingQuery }, ({ view, query }) =>
  overviewView(view, query),
);
