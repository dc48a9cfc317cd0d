import { describe, nameOf, refOf } from "@/lib/snapshot/refs";
import { matchesSelector } from "@/lib/snapshot/selectors";
import { addressesOf } from "@/lib/snapshot/services";
import { joinListings, listAll } from "@/lib/snapshot/snapshot";
import { defineCheck, fault, notChecked } from "../define";
import { isLoadBalancer } from "../preconditions";
import { poolHolds } from "./address-pools";

export const loadBalancerNotAdvertised = defineCheck({
  id: "load-balancer-not-advertised",
  family: "Load balancers",
  severity: "warning",
  title: "MetalLB address is not advertised",
  description:
    "A Service has an address from a MetalLB pool that no L2Advertisement or BGPAdvertisement covers. An advertisement that names no pool covers them all.",
  remedy: "Create an L2Advertisement or a BGPAdvertisement for the pool.",
  subjects: ["Service"],
  reads: ["BGPAdvertisement", "IPAddressPool", "L2Advertisement"],
  needs: ["IPAddressPool"],
  when: isLoadBalancer,
  *run({ snapshot, object: service }) {
    const [address] = service.spec?.type === "LoadBalancer" ? addressesOf(service) : [];
    const pool =
      address &&
      listAll(snapshot, "IPAddressPool").items.find((candidate) => poolHolds(candidate, address));
    if (!pool) return;
    const { items, unseen } = joinListings([
      listAll(snapshot, "L2Advertisement" as "L2Advertisement" | "BGPAdvertisement"),
      listAll(snapshot, "BGPAdvertisement"),
    ]);
    const covered = items.some(
      ({ spec: { ipAddressPools = [], ipAddressPoolSelectors = [] } = {} }) =>
        ipAddressPools.length + ipAddressPoolSelectors.length === 0 ||
        ipAddressPools.includes(pool.metadata.name) ||
        ipAddressPoolSelectors.some((selector) => matchesSelector(pool.metadata.labels, selector)),
    );
    if (covered) return;
    if (unseen) return yield notChecked(`The advertisements of ${describe(pool)}`, unseen);
    const metadata = { name: `${pool.metadata.name}-l2`, namespace: pool.metadata.namespace };
    const create = {
      apiVersion: pool.apiVersion,
      kind: "L2Advertisement",
      metadata,
      spec: { ipAddressPools: [pool.metadata.name] },
    };
    const isFree =
      snapshot.get("L2Advertisement", metadata.namespace, metadata.name).state === "absent";
    yield fault({
      at: ["status", "loadBalancer"],
      summary: `Nothing advertises ${address}, the address of LoadBalancer ${nameOf(service)}.`,
      detail: `No L2Advertisement or BGPAdvertisement covers the MetalLB pool ${pool.metadata.name}, so clients outside the cluster cannot reach the address unless something else routes it.`,
      related: [refOf(pool)],
      fixes: [
        {
          slug: "advertise",
          title: `Create an L2Advertisement for ${pool.metadata.name}`,
          plan: isFree
            ? { changes: [{ object: { kind: "L2Advertisement", ...metadata }, create }] }
            : undefined,
          consequence:
            "Every Service with an address from this pool becomes reachable on the nodes' local network. A BGP set-up needs a BGPAdvertisement instead.",
        },
      ],
    });
  },
});
