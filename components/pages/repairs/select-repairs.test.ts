import { expect, it } from "vitest";
import record from "@/lib/repair/history/fixtures/record-v1.json";
import { publicRepair, repairRecord } from "@/lib/repair/history/record";
import { repairOf, searchRepairs } from "./select-repairs";

const stored = repairRecord.parse(record.value);
const controller = { kind: "Service", namespace: "kube-system", name: "traefik" };
const mentions = [
  { kind: "Ingress", namespace: "shop", name: "cart" },
  { kind: "Ingress", namespace: "secret", name: "vault" },
  { kind: "Service", namespace: "bystander", name: "proxy" },
];
const repair = publicRepair(
  {
    ...stored,
    state: "pending",
    steps: [{ ...stored.steps[0], object: controller }],
    findings: [{ ...stored.findings[0], id: "f", object: controller, mentions }],
  },
  { maySee: ({ namespace }) => namespace !== "secret" },
);

it.each([
  ["kube-system", 1],
  ["shop", 1],
  ["bystander", 0],
  ["secret", 0],
])("under %s, lists a controller's repair %i times", (namespace, times) =>
  expect(searchRepairs([repair], { namespace, q: "" })).toHaveLength(times),
);

it("finds the word on the badge, with others in any order", () => {
  const partial = { ...repair, state: "partial" };
  expect(searchRepairs([repair, partial], { q: "traefik Verifying" })).toEqual([repair]);
  expect(searchRepairs([repair, partial], { q: "partly applied" })).toEqual([partial]);
});

it("gives a finding's last repair, unless that was undone", () => {
  expect(repairOf([repair, { ...repair, state: "reverted" }], "f")).toBe(repair);
  expect(repairOf([{ ...repair, state: "undone" }, repair], "f")).toBeUndefined();
  expect(repairOf([repair], "other")).toBeUndefined();
});
