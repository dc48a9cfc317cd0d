import { route } from "@/lib/server/http/route";

export const GET = route(
  { access: "user", loading: "ignore", findings: false },
  ({ cluster: { source } }) => ({
    ...source.status(),
    type: source.type,
    server: source.server,
  }),
);
