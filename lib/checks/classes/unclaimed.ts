import { listOf } from "@/lib/shared/text";
import { entryServicesOf, publishedAddresses } from "@/lib/routing/addresses";
import type { Claims } from "@/lib/routing/claims";
import { runningControllers } from "@/lib/routing/controllers";
import type { Ingress } from "@/lib/snapshot/objects";
import { addressesOf } from "@/lib/snapshot/services";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";

/**
 * An address in the status that no controller in sight publishes. Something that we do not
 * recognise may serve the Ingress, so calling it unserved could be a false alarm.
 */
export function foreignAddressOf(snapshot: Snapshot, ingress: Ingress): string | undefined {
  const addresses = addressesOf(ingress);
  if (addresses.length === 0) return undefined;
  const own = runningControllers(snapshot).items.flatMap((controller) => [
    ...publishedAddresses(snapshot, controller),
    ...entryServicesOf(snapshot, controller).flatMap(addressesOf),
  ]);
  return addresses.some((address) => own.includes(address)) ? undefined : addresses[0];
}

export function foreignAddressReason(address: string): string {
  return `it has the address ${address}, so a controller that we do not recognise may serve it.`;
}

export function describeRefusals({ refusals }: Claims): string {
  return refusals
    .map(({ controller, reason }) => `${controller.name} leaves it alone: ${reason}.`)
    .join(" ");
}

export function describeClasses(snapshot: Snapshot): string {
  const names = listAll(snapshot, "IngressClass").items.map(({ metadata }) => metadata.name);
  return names.length === 0
    ? "The cluster has no IngressClass."
    : `The cluster's classes: ${listOf(names, 8)}.`;
}
