import * as z from "zod/mini";
import { route } from "@/lib/server/route";
import { findingView } from "@/lib/server/views/finding";

export const GET = route(
  { access: "user", query: z.object({ id: z.string() }) },
  ({ view, query }) => ({ found: findingView(view.snapshot, query.id, view.options.ignore) }),
);
