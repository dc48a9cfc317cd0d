import { route } from "@/lib/server/route";
import { overviewView } from "@/lib/server/views/overview";
import { scopeQuery } from "@/lib/server/views/queries";

export const GET = route({ access: "user", query: scopeQuery }, ({ view, query }) =>
  overviewView(view.snapshot, query.namespace, view.options.ignore),
);
