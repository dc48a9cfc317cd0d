import { expect, test } from "vitest";
import {
  CERT_MANAGER,
  certificateRequests,
  ISSUERS,
  tlsFindingsFor,
} from "@/tests/support/cert-manager";
import { readRecorded } from "@/tests/support/recordings";

const recorded = readRecorded(CERT_MANAGER, "issuers");
const existing = ISSUERS.map(({ kind, metadata }) => `${kind} ${metadata.name}`);

test.each(certificateRequests())(
  "agrees with cert-manager on $name",
  ({ name, check, ingress }) => {
    const checks = tlsFindingsFor(ingress).findings.map((finding) => finding.check);
    // A good request has no Secret yet, since the objects here hold no Certificate.
    expect(checks).toEqual([check ?? "tls-certificate-pending"]);
    if (!check) expect(existing).toContain(recorded[name]);
    else if (check === "tls-issuer-missing")
      expect([...existing, "no Certificate", undefined]).not.toContain(recorded[name]);
    else expect(recorded[name]).toBe("no Certificate");
  },
);
