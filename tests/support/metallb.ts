import { manifest, workload } from "@/lib/sources/sample/builders";
import type { Json } from "./cluster";

export const METALLB = "metallb-0.16.1";

export const metalLbController = workload("metallb-system/controller", {
  container: { image: "quay.test/metallb/controller:v0.16.1" },
});

export const pool = (name: string, addresses: string, spec = {}, namespace = "metallb-system") =>
  manifest("metallb.io/v1beta1", "IPAddressPool", `${namespace}/${name}`, {
    spec: { addresses: addresses.split(" "), ...spec },
  });

export function loadBalancer(name: string, settings = {}, spec = {}, labels = undefined): Json {
  const annotations = Object.entries(settings).map(([key, value]) => [`metallb.io/${key}`, value]);
  return manifest(
    "v1",
    "Service",
    `db/${name}`,
    { spec: { type: "LoadBalancer", ports: [{ port: 5432 }], ...spec } },
    { annotations: Object.fromEntries(annotations), labels },
  );
}

export interface Allocation {
  pools: Json[];
  /** Each gets its address before the next is made. */
  holders?: Json[];
  service: Json;
  /** The cause that we must give. Without one, the Service must get an address. */
  cause?: RegExp;
}

const LAN = pool("lan", "192.0.2.240/31");
const ONE = pool("one", "192.0.2.8/32");
const FOR_WEB = { serviceAllocation: { namespaces: ["web"] } };
const FOR_GOLD = { serviceAllocation: { serviceSelectors: [{ matchLabels: { tier: "gold" } }] } };
const holder = loadBalancer("holder");
const asking = (settings = {}, spec = {}) => loadBalancer("postgres", settings, spec);

export const ALLOCATIONS: Record<string, Allocation> = {
  "a free address": { pools: [LAN], holders: [holder], service: asking({ "address-pool": "lan" }) },
  "no pool": { pools: [], service: asking(), cause: /has no address pool/ },
  "a pool in another namespace": {
    pools: [pool("lan", "192.0.2.240/31", {}, "db")],
    service: asking(),
    cause: /has no address pool.* only in metallb-system/,
  },
  "a pool that is used up": {
    pools: [ONE],
    holders: [holder],
    service: asking(),
    cause: /pool one is exhausted/,
  },
  "a pool that avoids .0 and .255": {
    pools: [pool("edge", "192.0.2.255-192.0.3.1", { avoidBuggyIPs: true })],
    service: asking({ "address-pool": "edge" }),
  },
  "the same pool, used up": {
    pools: [pool("edge", "192.0.2.255-192.0.3.1", { avoidBuggyIPs: true })],
    holders: [holder],
    service: asking(),
    cause: /pool edge is exhausted/,
  },
  "a pool without autoAssign": {
    pools: [pool("lan", "192.0.2.240/31", { autoAssign: false })],
    service: asking(),
    cause: /no MetalLB pool is eligible/,
  },
  "the same pool, by name": {
    pools: [pool("lan", "192.0.2.240/31", { autoAssign: false })],
    service: asking({ "address-pool": "lan" }),
  },
  "a pool for another namespace": {
    pools: [pool("lan", "192.0.2.240/31", FOR_WEB)],
    service: asking(),
    cause: /no MetalLB pool is eligible/,
  },
  "a pool for another namespace, by name": {
    pools: [pool("lan", "192.0.2.240/31", FOR_WEB)],
    service: asking({ "address-pool": "lan" }),
    cause: /pool lan is reserved/,
  },
  "an address of a pool for other Services": {
    pools: [pool("lan", "192.0.2.240/31", FOR_GOLD)],
    service: asking({ loadBalancerIPs: "192.0.2.241" }),
    cause: /pool lan is reserved/,
  },
  "a pool that selects the Service": {
    pools: [pool("lan", "192.0.2.240/31", FOR_GOLD)],
    service: loadBalancer("postgres", {}, {}, { tier: "gold" }),
  },
  "an unknown pool": {
    pools: [LAN, pool("web", "192.0.2.8/32", FOR_WEB)],
    service: asking({ "address-pool": "wan" }),
    cause: /"wan", which does not exist/,
  },
  "an empty pool name": { pools: [LAN], service: asking({ "address-pool": "" }) },
  "an address outside the pools": {
    pools: [LAN],
    service: asking({}, { loadBalancerIP: "192.0.2.9" }),
    cause: /192.0.2.9 is outside/,
  },
  "an address outside the named pool": {
    pools: [LAN, ONE],
    service: asking({ loadBalancerIPs: "192.0.2.8", "address-pool": "lan" }),
    cause: /192.0.2.8 is not in the pool "lan"/,
  },
  "an address that is asked for twice over": {
    pools: [LAN],
    service: asking({ loadBalancerIPs: "192.0.2.240" }, { loadBalancerIP: "192.0.2.240" }),
    cause: /both/,
  },
  "an address in use": {
    pools: [ONE],
    holders: [holder],
    service: asking({ loadBalancerIPs: "192.0.2.8" }),
    cause: /192.0.2.8 is already in use/,
  },
  "an address that is shared": {
    pools: [ONE],
    holders: [loadBalancer("holder", { "allow-shared-ip": "key" }, { ports: [{ port: 80 }] })],
    service: asking({ loadBalancerIPs: "192.0.2.8", "allow-shared-ip": "key" }),
  },
  // We do not work out these two, and quote MetalLB's event.
  "a shared address whose port is taken": {
    pools: [ONE],
    holders: [loadBalancer("holder", { "allow-shared-ip": "key" })],
    service: asking({ loadBalancerIPs: "192.0.2.8", "allow-shared-ip": "key" }),
    cause: /Event AllocationFailed/,
  },
  "a pool of the other IP family": {
    pools: [pool("six", "2001:db8::/120")],
    service: asking(),
    cause: /no eligible address.*Event AllocationFailed/,
  },
};
