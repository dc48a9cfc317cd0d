import { applyFix } from "@/lib/repair/apply";
import { listRepairs } from "@/lib/repair/history";
import { applyRequest, brieflyVerified, inScope } from "@/lib/server/repairs";
import { route } from "@/lib/server/route";

export const GET = route({ access: "user" }, ({ view }) => listRepairs(view));

export const POST = route({ access: "write", body: applyRequest }, async ({ view, body }) =>
  brieflyVerified(view, await applyFix(view, inScope(view, body))),
);
