import { balancerGuardsOf } from "@/lib/diagnosis/diff";
import { describeGuard, guardChanges } from "@/lib/routing/guards";
import type { NginxController } from "@/lib/routing/models/nginx";
import { unique } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { describeRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Conversion } from "../site";

/** The keys whose values no snapshot keeps. Undefined when even their names are unknown. */
export function unreadKeysOf(
  snapshot: Snapshot,
  { settings }: NginxController,
): string[] | undefined {
  if (!settings.certain) return undefined;
  const dropped = settings.configMap && objectAt(snapshot, settings.configMap)?.notes?.headers;
  return dropped ? dropped.names : [];
}

/** Keys that we read, and that say how the proxy itself runs. */
const OF_THE_PROXY =
  /^(use-proxy-protocol|use-forwarded-headers|custom-http-errors|ssl-(?!redirect))/;

/** The restrictions of the old load balancer that we do not see on the new one. */
export function balancerReasons(
  { snapshot, target }: Conversion,
  controller: NginxController,
): string[] {
  const lost = [80, 443].flatMap((port) =>
    guardChanges(
      balancerGuardsOf(snapshot, controller, port) ?? [],
      (target.traefik && balancerGuardsOf(snapshot, target.traefik, port)) ?? [],
    ).flatMap(({ before, opens }) => (before && opens ? describeGuard(before) : [])),
  );
  return unique(lost).map(
    (guard) =>
      `More callers may get in: we do not see ${guard} on the new load balancer. Restrict it in the same way before you apply these routes.`,
  );
}

/** What belongs to the controller rather than to a route, and so is in no manifest. */
export function controllerNotes(snapshot: Snapshot, controller: NginxController): string[] {
  const { name, settings, publishedService, assumptions } = controller;
  const unread = unreadKeysOf(snapshot, controller);
  const keys = [
    ...Object.keys(settings.config).filter((key) => OF_THE_PROXY.test(key)),
    ...(unread ?? []),
  ];
  const service = publishedService && objectAt(snapshot, publishedService);
  // For a cloud whose annotations `balancerReasons` does not know.
  const seemsPrivate =
    !balancerGuardsOf(snapshot, controller, 443)?.length &&
    Object.entries(service?.metadata.annotations ?? {}).some(
      ([key, value]) => value !== "false" && /internal|intranet|source-ranges/i.test(key + value),
    );
  return [
    ...assumptions,
    settings.configMap &&
      (keys.length > 0 || (!unread && settings.certain)) &&
      `Not carried over from ${describeRef(settings.configMap)}: ${listOf([...keys, ...(unread ? [] : ["the keys that we do not read"])], 20)}. Set their equivalents on the new proxy.`,
    seemsPrivate &&
      `The load balancer of ${name} may be internal or have source ranges, by its annotations, and the proof does not cover that. Restrict the new address in the same way before you apply these routes.`,
  ].filter((note) => typeof note === "string");
}
