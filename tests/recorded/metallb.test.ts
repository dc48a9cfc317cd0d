import { expect, test } from "vitest";
import { metalLbCause, nextAddressFor } from "@/lib/checks/load-balancers/metallb";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { snapshotOf, warningEvent, withStatus } from "@/tests/support/checks";
import { ALLOCATIONS, METALLB, metalLbController } from "@/tests/support/metallb";
import { readRecorded } from "@/tests/support/recordings";

const recorded = readRecorded(METALLB, "allocations");

function pendingFinding(objects) {
  const { findings } = diagnose(snapshotOf(objects));
  return findings.find(({ check }) => check === "load-balancer-pending");
}

test.each(Object.entries(ALLOCATIONS))("agrees with MetalLB on %s", (name, allocation) => {
  const { pools, holders = [], service, cause } = allocation;
  const { held, address, reason, message } = recorded[name];
  const objects = [
    metalLbController,
    pools,
    holders.map((each, index) =>
      withStatus(each, { loadBalancer: { ingress: [{ ip: held[index] }] } }),
    ),
    service,
  ];
  expect(address === undefined).toBe(cause !== undefined);
  if (cause) {
    // An event expires after an hour, so only the causes that quote one may need it.
    const events = /Event/.test(cause.source) ? [warningEvent(service, reason, message)] : [];
    const { summary, detail } = pendingFinding([objects, events]);
    expect(`${summary} ${detail}`).toMatch(cause);
    return;
  }
  const [snapshot, pending] = [snapshotOf(objects), ingestTrusted(service)];
  expect(metalLbCause(snapshot, pending)).toBeUndefined();
  if (service.metadata.annotations["metallb.io/address-pool"])
    expect(nextAddressFor(snapshot, pending)).toBe(address);
});

test("offers no pool that MetalLB would refuse by name", () => {
  const { pools, service } = ALLOCATIONS["an unknown pool"];
  const titles = pendingFinding([metalLbController, pools, service]).fixes.map(
    ({ title }) => title,
  );
  expect(titles.filter((title) => title.includes("pool"))).toEqual(["Use the pool lan"]);
});
