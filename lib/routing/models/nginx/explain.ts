import { flatMapInChunks } from "@/lib/snapshot/chunks";
import { listOf } from "@/lib/shared/text";
import { describe } from "@/lib/snapshot/refs";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { isClaimedBy } from "../../claims";
import { defineControllerQuery } from "../../controller-query";
import { describeGuard, type Guard } from "../../guards";
import { hostsOf } from "@/lib/route-kinds";
import type { Answer, Request } from "../../types";
import { isOn, loadIngress } from "./load";
import type { Breakage, Location } from "./locations";
import { serverOf, type Server } from "./server";
import type { NginxController, NginxSettings } from "./settings";
import { isUncontested } from "./uncontested";

function guardCaveats(
  server: Server,
  guards: readonly Guard[],
  scheme: Request["scheme"],
): string[] {
  const names = guards.map(describeGuard);
  const isBypassed =
    scheme === "http" &&
    server.clientCaFrom &&
    !guards.some(({ kind }) => kind === "client-certificate");
  return [
    ...(names.length > 0
      ? [`Whether the request gets through depends on the caller: ${listOf(names)}.`]
      : []),
    ...(isBypassed ? ["auth-tls-secret asks for a client certificate only over HTTPS."] : []),
  ];
}

/** What may still change an answer that the objects alone cannot settle. */
export function caveatsOf(
  settings: NginxSettings,
  server: Server,
  location: Location,
  { scheme }: Request,
  { outcome, upstream, guards }: Answer,
): string[] {
  const { owner } = location;
  const caveats = settings.customisation
    ? [
        `The controller uses ${settings.customisation}, which we do not run and which can change any answer.`,
      ]
    : [];
  if (owner?.values.has("configuration-snippet"))
    caveats.push(`We did not run the configuration-snippet of ${describe(owner.ingress)}.`);
  if (outcome !== "proxy") return caveats;

  caveats.push(...guardCaveats(server, guards, scheme));
  if (isOn(owner, "enable-cors"))
    caveats.push("enable-cors answers OPTIONS requests itself, with 204.");
  if (owner?.values.has("custom-http-errors") || settings.config["custom-http-errors"])
    caveats.push("custom-http-errors may replace an error reply of the backend.");
  if (!upstream?.startsWith("/"))
    caveats.push("The rewritten path has no leading slash, so most backends refuse the request.");
  return caveats;
}

const firstBreakage = defineControllerQuery(
  "nginx-breakage",
  () => "",
  (snapshot: Snapshot, controller: NginxController): Breakage | undefined => {
    const { items } = listAll(snapshot, "Ingress");
    return flatMapInChunks(snapshot, `breakages|${controller.id}`, items, (current, ingress) => {
      if (!isClaimedBy(current, controller, ingress)) return [];
      if (isUncontested(current, controller, loadIngress(current, controller, ingress))) return [];
      return hostsOf(ingress).flatMap(
        (host) => serverOf(current, controller, host)?.breakages[0] ?? [],
      );
    })[0];
  },
);

/** One bad location stops the reloads of every host. */
export function reloadCaveats(
  snapshot: Snapshot,
  controller: NginxController,
  server: Server,
): string[] {
  const breakage = server.breakages.length === 0 ? firstBreakage(snapshot, controller) : undefined;
  return breakage
    ? [
        `The controller cannot reload, because ${breakage.reason}. Changes made since then are not live.`,
      ]
    : [];
}
