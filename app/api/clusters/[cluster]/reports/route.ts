import { shareLink } from "@/lib/report/stored";
import { reportFileJob, reportLinkJob, reportRequest } from "@/lib/server/api/reports";
import { onlyMethods } from "@/lib/server/http/methods";
import { route } from "@/lib/server/http/route";

export const POST = route(
  { access: "user", body: reportRequest },
  async ({ runtime, cluster, params, body: { format = "link", ...scope } }) => {
    const { source, options, origin, user } = cluster;
    const input = {
      namespace: options.namespace,
      ...scope,
      ignore: options.ignore,
      // In team mode the source is "in-cluster", and --cluster-name gives the name that users know.
      cluster: params.cluster ?? source.name,
      status: source.status(),
    };
    if (format !== "link") return cluster.run(reportFileJob, { ...input, format });
    return shareLink(await cluster.run(reportLinkJob, input), {
      baseUrl: origin,
      store: options.readOnly ? undefined : runtime.store,
      user,
      withoutSignIn: runtime.authenticator.signIn === "none",
    });
  },
);

export const { DELETE, GET, OPTIONS, PATCH, PUT } = onlyMethods("POST");
