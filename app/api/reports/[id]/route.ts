import { readStored, revoke } from "@/lib/report/stored";
import { onlyMethods } from "@/lib/server/http/methods";
import { appRoute } from "@/lib/server/http/route";

// The id is the secret, as the fragment is for a link that holds its report.
export const GET = appRoute({ access: "public" }, ({ runtime, params }) =>
  readStored(runtime.store, params.id ?? ""),
);

export const DELETE = appRoute({ access: "write" }, async ({ runtime, params, caller }) => {
  await revoke(runtime.store, params.id ?? "", caller?.name);
  return new Response(null, { status: 204 });
});

export const { OPTIONS, PATCH, POST, PUT } = onlyMethods("DELETE", "GET");
