import { unique } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { editDirectly } from "@/lib/owners/edits";
import { flagsOf } from "@/lib/routing/flags";
import type { Labels, ObjectOf, Service } from "@/lib/snapshot/objects";
import { placeholdersOf } from "@/lib/snapshot/placeholders";
import { isStored, nameOf, namespaceOf, refOf } from "@/lib/snapshot/refs";
import { matchesSelector, namespaceLabels } from "@/lib/snapshot/selectors";
import { addressesOf } from "@/lib/snapshot/services";
import { defineIndex, listAll, present, type Snapshot } from "@/lib/snapshot/snapshot";
import { containersOf } from "@/lib/snapshot/workloads";
import type { FixDraft } from "../define";
import { setAnnotation } from "../ingress-facts";
import { firstFreeAddress, poolHolds, sizeOf, type Pool } from "./address-pools";
import type { PendingCause } from "./cause";
import { providerWorkloadsOf } from "./providers";

function setting({ metadata }: Service, name: string): string | undefined {
  const value =
    metadata.annotations?.[`metallb.io/${name}`] ??
    metadata.annotations?.[`metallb.universe.tf/${name}`];
  return value || undefined;
}

/** MetalLB reads pools only beside its controller. */
function homesOf(snapshot: Snapshot): string[] {
  return unique(providerWorkloadsOf(snapshot, "metallb").map(namespaceOf));
}

function poolsOf(snapshot: Snapshot): Pool[] {
  const homes = homesOf(snapshot);
  // A manifest that names no namespace gets one on applying.
  return listAll(snapshot, "IPAddressPool").items.filter(
    (pool) => homes.length === 0 || !isStored(pool) || homes.includes(namespaceOf(pool)),
  );
}

export function metalLbServes(snapshot: Snapshot, service: Service): boolean {
  const workloads = providerWorkloadsOf(snapshot, "metallb");
  const classes = workloads.flatMap((workload) =>
    containersOf(workload).flatMap(
      (container) => flagsOf(snapshot, workload, container).get("lb-class") || [],
    ),
  );
  return (
    (workloads.length > 0 || listAll(snapshot, "IPAddressPool").items.length > 0) &&
    classes[0] === service.spec?.loadBalancerClass
  );
}

const addressedServices = defineIndex({
  id: "service-addressed",
  kind: "Service",
  keys: (service) => (addressesOf(service).length > 0 ? [""] : []),
});

function capacityOf(pools: readonly Pool[]): bigint {
  return pools.reduce((sum, pool) => sum + sizeOf(pool), 0n);
}

function addressesIn(pools: readonly Pool[], holder: Service): string[] {
  return addressesOf(holder).filter((address) => pools.some((pool) => poolHolds(pool, address)));
}

function isExhausted(pools: readonly Pool[], holders: readonly Service[]): boolean {
  const used = new Set(holders.flatMap((holder) => addressesIn(pools, holder)));
  return capacityOf(pools) > 0n && BigInt(used.size) >= capacityOf(pools);
}

/** A pool takes the namespaces that it names and those that it selects, then selects Services. */
function mayAllocateTo(snapshot: Snapshot, { spec }: Pool, service: Service): boolean {
  const {
    namespaces = [],
    namespaceSelectors = [],
    serviceSelectors = [],
  } = spec?.serviceAllocation ?? {};
  const selects = (selectors: typeof serviceSelectors, labels: Labels | undefined): boolean =>
    selectors.some((selector) => matchesSelector(labels, selector));
  if (serviceSelectors.length > 0 && !selects(serviceSelectors, service.metadata.labels))
    return false;
  const name = namespaceOf(service);
  if (namespaces.includes(name)) return true;
  if (namespaceSelectors.length === 0) return namespaces.length === 0;

  // A Service's namespace exists, so one that is not in sight only has labels that we do not know.
  const namespace = present(snapshot.get("Namespace", undefined, name));
  const isSelected = (each: ObjectOf<"Namespace">): boolean =>
    selects(namespaceSelectors, namespaceLabels(each.metadata.name, each));
  if (!namespace || isSelected(namespace)) return true;
  // When no namespace is left at all, MetalLB goes by the Service selectors alone.
  return (
    namespaces.length === 0 &&
    serviceSelectors.length > 0 &&
    !listAll(snapshot, "Namespace").items.some(isSelected)
  );
}

function poolFixes(service: Service, pools: readonly Pool[]): FixDraft[] {
  const keys = Object.keys(service.metadata.annotations ?? {}).filter((key) =>
    /^metallb\..*\/address-pool$/.test(key),
  );
  return pools.map(({ metadata: { name } }) => ({
    slug: `use-pool-${name}`,
    title: `Use the pool ${name}`,
    plan: editDirectly(
      service,
      keys.map((key) => setAnnotation(key, name)),
    ),
    consequence: `The Service becomes reachable on the network of pool ${name}.`,
  }));
}

/** The address that MetalLB would give a Service that names a pool: the first free one. */
export function nextAddressFor(snapshot: Snapshot, service: Service): string | undefined {
  const pool = poolsOf(snapshot).find(
    ({ metadata }) => metadata.name === setting(service, "address-pool"),
  );
  if (!pool || !metalLbServes(snapshot, service) || metalLbCause(snapshot, service))
    return undefined;
  return firstFreeAddress(pool, snapshot.find(addressedServices, "").items.flatMap(addressesOf));
}

function hasUnseenAddress(object: Service | Pool): boolean {
  return placeholdersOf(object).some(({ field }) =>
    object.kind === "Service"
      ? /^spec\.loadBalancerIP$|\.metallb\./.test(field.join("."))
      : field[0] === "spec",
  );
}

export function metalLbCause(snapshot: Snapshot, service: Service): PendingCause | undefined {
  const { items: everywhere, unseen } = listAll(snapshot, "IPAddressPool");
  const pools = poolsOf(snapshot);
  if (!metalLbServes(snapshot, service) || unseen) return undefined;
  const certain = (
    short: string,
    detail: string,
    shown: readonly Pool[] = pools,
  ): PendingCause => ({
    short,
    detail,
    certainty: "certain",
    evidence: shown.map((pool) => ({ object: refOf(pool), field: ["spec", "addresses"] })),
  });
  // A range or an address that is not filled in yet could be any.
  if ([service, ...pools].some(hasUnseenAddress)) return undefined;
  if (pools.length === 0)
    return certain(
      "MetalLB has no address pool",
      everywhere.length > 0
        ? `It reads pools only in ${listOf(homesOf(snapshot))}. Move ${listOf(everywhere.map(nameOf))} there.`
        : "Create an IPAddressPool, and an L2Advertisement or BGPAdvertisement for it. MetalLB has not read its old ConfigMap since 0.13.",
      everywhere,
    );

  const holders = snapshot.find(addressedServices, "").items;
  const shares = setting(service, "allow-shared-ip") !== undefined;
  const wanted = setting(service, "address-pool");
  const reserved = (pool: Pool): PendingCause =>
    certain(
      `MetalLB's pool ${pool.metadata.name} is reserved for other namespaces or Services`,
      "Its serviceAllocation holds even for a Service that asks for the pool, or for one of its addresses.",
      [pool],
    );
  if (setting(service, "loadBalancerIPs") && service.spec?.loadBalancerIP)
    return certain(
      "it has both spec.loadBalancerIP and MetalLB's loadBalancerIPs annotation",
      "MetalLB refuses that even when they agree. Remove one.",
      [],
    );
  const requested = (setting(service, "loadBalancerIPs") ?? service.spec?.loadBalancerIP ?? "")
    .split(",")
    .map((address) => address.trim())
    .filter(Boolean);
  for (const address of requested) {
    const pool = pools.find((each) => poolHolds(each, address));
    if (!pool) {
      return certain(
        `the requested address ${address} is outside MetalLB's pools`,
        `The pools hold ${listOf(pools.flatMap(({ spec }) => spec?.addresses ?? []))}. Ask for one of those, or add the address to a pool.`,
      );
    }
    if (!mayAllocateTo(snapshot, pool, service)) return reserved(pool);
    if (wanted !== undefined && wanted !== pool.metadata.name)
      return certain(
        `the requested address ${address} is not in the pool "${wanted}", which it also asks for`,
        `The address is in the pool ${pool.metadata.name}. Remove one of the two requests.`,
        [pool],
      );
    const holder = holders.find((other) => addressesOf(other).includes(address));
    if (holder && !shares)
      return {
        ...certain(
          `the requested address ${address} is already in use`,
          `Service ${nameOf(holder)} holds it.`,
        ),
        related: [refOf(holder)],
      };
  }
  if (requested.length > 0) return undefined;

  const eligible = pools.filter((pool) =>
    wanted === undefined
      ? pool.spec?.autoAssign !== false && mayAllocateTo(snapshot, pool, service)
      : pool.metadata.name === wanted,
  );
  if (wanted !== undefined && eligible.length === 0)
    return {
      ...certain(
        `it asks for the MetalLB pool "${wanted}", which does not exist`,
        `The pools are ${listOf(pools.map(({ metadata }) => metadata.name))}.`,
      ),
      fixes: poolFixes(
        service,
        pools.filter(
          (pool) =>
            mayAllocateTo(snapshot, pool, service) && (shares || !isExhausted([pool], holders)),
        ),
      ),
    };
  if (eligible[0] && !mayAllocateTo(snapshot, eligible[0], service)) return reserved(eligible[0]);
  if (eligible.length === 0)
    return certain(
      "no MetalLB pool is eligible for it",
      "Every pool has autoAssign off or is reserved for other namespaces or Services. Name one of the first sort in the metallb.io/address-pool annotation, or widen a serviceAllocation.",
    );

  if (shares || !isExhausted(eligible, holders)) return undefined;
  return {
    ...certain(
      `MetalLB's pool ${listOf(eligible.map(({ metadata }) => metadata.name))} is exhausted`,
      `All ${capacityOf(eligible)} addresses are given to other Services, so there are no available IPs. Widen the pool or free an address.`,
      eligible,
    ),
    related: holders.filter((other) => addressesIn(eligible, other).length > 0).map(refOf),
  };
}
