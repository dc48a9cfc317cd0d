import { tracesOf } from "@/lib/server/reads";
import { route } from "@/lib/server/route";

export const GET = route({ access: "user" }, ({ view, request }) => {
  const { searchParams } = new URL(request.url);
  return tracesOf(view, searchParams.getAll("url"), searchParams.getAll("header"));
});
