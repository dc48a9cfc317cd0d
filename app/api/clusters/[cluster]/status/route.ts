import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const GET = route(
  { access: "user", loading: "ignore", findings: false },
  ({ cluster: { source } }) => ({
    ...source.status(),
    type: source.type,
    server: source.server,
  }),
);

export const { DELETE, OPTIONS, PATCH, POST, PUT } = onlyMethods("GET");
