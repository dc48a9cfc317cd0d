import * as z from "zod/mini";
import { captureReport } from "@/lib/report/capture";
import { scopeShape } from "@/lib/report/format";
import { FILE_FORMATS, renderReport } from "@/lib/report/render";
import { shareLink } from "@/lib/report/stored";
import { route } from "@/lib/server/http/route";

const body = z.object({
  ...scopeShape,
  anonymise: z.optional(z.boolean()),
  format: z.optional(z.enum(["link", ...FILE_FORMATS])),
});

export const POST = route(
  { access: "user", body },
  async ({ runtime, cluster, params, body: { format = "link", ...scope } }) => {
    const { snapshot, source, options, origin, user } = cluster;
    // In team mode the source is "in-cluster", and --cluster-name gives the name that users know.
    const named = { name: params.cluster ?? source.name, status: () => source.status() };
    const report = captureReport(snapshot, named, {
      namespace: options.namespace,
      ...scope,
      ignore: options.ignore,
    });
    if (format !== "link") return { text: await renderReport(report, format) };
    return shareLink(report, {
      baseUrl: origin,
      store: options.readOnly ? undefined : runtime.store,
      user,
      withoutSignIn: runtime.authenticator.signIn === "none",
    });
  },
);
