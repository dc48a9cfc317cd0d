import { listStored } from "@/lib/report/stored";
import { onlyMethods } from "@/lib/server/http/methods";
import { appRoute } from "@/lib/server/http/route";

export const GET = appRoute({ access: "user" }, ({ runtime, caller, origin }) =>
  listStored(runtime.store, {
    baseUrl: origin,
    user: caller?.name,
    withoutSignIn: runtime.authenticator.signIn === "none",
  }),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
