import { routesOnHost } from "@/lib/route-kinds/lookups";
import { describe, refOf } from "@/lib/snapshot/refs";
import { addressesOf } from "@/lib/snapshot/services";
import { defineQuery, objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { unknownAnswer } from "../answers";
import { claimsOf } from "../claims";
import type { Request, Trace } from "../types";
import { routesNaming } from "./hosts";

/** Why a 404 on this host may be wrong: a route there may have a controller that we cannot see. */
const unseenClaim = defineQuery(
  "unseen-claim",
  (host: string) => host,
  (snapshot: Snapshot, host: string): string | undefined => {
    for (const route of host ? routesNaming(snapshot, host) : routesOnHost(snapshot, "").items) {
      const { controllers, unseen } = claimsOf(snapshot, route);
      if (controllers.length === 0 && unseen)
        return `We cannot tell which controller takes ${route.kind} ${route.metadata.name}: ${unseen}`;
    }
    return undefined;
  },
);

/** Whatever gave an Ingress its address may serve it, although we know of no controller. */
function unexplainedAddress(snapshot: Snapshot, host: string): string | undefined {
  for (const listed of [...routesNaming(snapshot, host), ...routesOnHost(snapshot, "").items]) {
    const route = objectAt(snapshot, refOf(listed));
    const [address] = route?.kind === "Ingress" ? addressesOf(route) : [];
    if (address && claimsOf(snapshot, listed).controllers.length === 0)
      return `${describe(listed)} has the address ${address}, so a controller that we do not recognise may serve it.`;
  }
  return undefined;
}

/** Unseen is not missing: a 404 is only claimed for a host whose rules we did see. */
export function withBlindSpots(snapshot: Snapshot, { host }: Request, top: Trace): Trace {
  const unknown = (reason: string): Trace => ({
    url: top.url,
    controller: top.controller,
    ...unknownAnswer("rule", reason),
    losers: top.losers,
  });
  const reason =
    unseenClaim(snapshot, host) ??
    unseenClaim(snapshot, "") ??
    (top.controller ? undefined : unexplainedAddress(snapshot, host));
  if (reason) return unknown(reason);

  const { unseen } = routesOnHost(snapshot, host);
  if (!unseen) return top;
  if (routesNaming(snapshot, host).length + routesOnHost(snapshot, "").items.length === 0) {
    return unknown(`No route in sight names ${host}, but others may exist: ${unseen}`);
  }
  return { ...top, caveats: [...top.caveats, `Another route may serve this URL: ${unseen}`] };
}
