import { draftKeyOf } from "@/lib/server/auth/draft-key";
import { onlyMethods } from "@/lib/server/http/methods";
import { appRoute } from "@/lib/server/http/route";

export const GET = appRoute({ access: "user" }, ({ runtime, caller }) =>
  draftKeyOf(runtime.store, caller?.name),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
