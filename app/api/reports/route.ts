import { listStored } from "@/lib/report/stored";
import { appRoute } from "@/lib/server/http/route";

export const GET = appRoute({ access: "user" }, ({ runtime, caller, origin }) =>
  listStored(runtime.store, {
    baseUrl: origin,
    user: caller?.name,
    withoutSignIn: runtime.authenticator.signIn === "none",
  }),
);
