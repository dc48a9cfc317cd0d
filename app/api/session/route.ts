import * as z from "zod/mini";
import { onlyMethods } from "@/lib/server/http/methods";
import { appRoute } from "@/lib/server/http/route";
import { sessionOf, signIn, signOut } from "@/lib/server/auth/session";

export const GET = appRoute({ access: "public" }, ({ runtime, request }) =>
  sessionOf(runtime, request),
);

export const POST = appRoute(
  { access: "public", body: z.object({ token: z.string() }) },
  ({ runtime, request, body }) => signIn(runtime, request, body.token),
);

export const DELETE = appRoute({ access: "public" }, ({ runtime, request }) =>
  signOut(runtime, request),
);

export const { OPTIONS, PATCH, PUT } = onlyMethods("DELETE", "GET", "POST");
