import { draftKeyOf } from "@/lib/server/auth/draft-key";
import { appRoute } from "@/lib/server/http/route";

export const GET = appRoute({ access: "user" }, ({ runtime, caller }) =>
  draftKeyOf(runtime.store, caller?.name),
);
