import { expect, it } from "vitest";
import { nginxController } from "@/lib/sources/sample/controllers";
import { migrated, served } from "@/tests/support/conversion";

const AZURE = "service.beta.kubernetes.io/azure-load-balancer-internal";

it.each([
  [AZURE, "true", { state: "differs", isNoted: false }],
  [AZURE, "false", { state: "exact", isNoted: false }],
  ["cloud.example.test/address-type", "intranet", { state: "exact", isNoted: true }],
])("tells once of an old load balancer with %s: %s", (key, value, expected) => {
  const service = nginxController().find(({ kind }) => kind === "Service");
  service.metadata.annotations = { [key]: value };
  const { host, notes } = migrated([served("web"), service], "envoy");
  const isNoted = notes.some((note) => note.includes("may be internal"));
  expect({ state: host().state, isNoted }).toEqual(expected);
});
