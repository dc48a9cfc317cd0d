import { describe, expect, test } from "vitest";
import { migrate } from "@/lib/migrate";
import { snapshotOf } from "@/tests/support/checks";
import {
  ENVOY_GATEWAY,
  expectedFailures,
  gatewayCases,
  migratedClusters,
} from "@/tests/support/envoy-gateway";
import { readRecorded } from "@/tests/support/recordings";

/** Two refusals that we tell of without predicting a status. */
function isSaidInWords(failure: string, objects) {
  if (failure.endsWith("backends: UnsupportedValue"))
    return objects.some(({ spec }) => spec?.type === "ExternalName");
  if (!/^SecurityPolicy.*Invalid$/.test(failure)) return false;
  const { hosts } = migrate(snapshotOf(objects), { gatewayClass: "eg" });
  return hosts
    .flatMap(({ reasons }) => reasons)
    .some((text) => /refuses the SecurityPolicy/.test(text));
}

describe.each([
  ["cases", gatewayCases()],
  ["migrations", migratedClusters()],
])("Envoy Gateway's status for our %s", (name, inputs) => {
  const recorded = readRecorded(ENVOY_GATEWAY, name);
  const byName = new Map(inputs);

  test.each(Object.keys(recorded))("is what we predict for %s", (input) => {
    const objects = byName.get(input);
    const others = recorded[input].filter((failure) => !isSaidInWords(failure, objects));
    expect(expectedFailures(objects)).toEqual(others);
  });
});
