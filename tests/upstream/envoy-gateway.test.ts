import { createHash } from "node:crypto";
import { dump } from "js-yaml";
import { beforeAll, describe, expect, test } from "vitest";
import { refKey, refOf } from "@/lib/snapshot/refs";
import { issue, type Issued } from "@/tests/support/certificates";
import type { Json } from "@/tests/support/cluster";
import { ENVOY_GATEWAY, gatewayCases, migratedClusters } from "@/tests/support/envoy-gateway";
import { tempDir } from "@/tests/support/process";
import { expectRecorded } from "@/tests/support/recordings";
import { hasUpstream, startUpstream } from "./support/programs";

const base64 = (text: string) => Buffer.from(text).toString("base64");

/** The cases hold no keys or passwords, and the translator reads them. */
function forTranslator(object: Json, { cert, key }: Issued): Json[] {
  const { apiVersion, kind, metadata, spec, type } = object;
  const head = {
    apiVersion,
    kind,
    metadata: { namespace: metadata.namespace, name: metadata.name },
  };
  if (kind === "Secret") {
    const users = `user:{SHA}${createHash("sha1").update("test").digest("base64")}`;
    const texts = { "tls.crt": cert, "tls.key": key, "ca.crt": cert, ".htpasswd": users };
    const data = Object.entries(texts).map(([name, text]) => [name, base64(text)]);
    return [{ ...head, type, data: Object.fromEntries(data) }];
  }
  // The API server would fill in the protocol and the address.
  if (kind === "Service") {
    const ports = spec.ports?.map((port) => ({ protocol: "TCP", ...port }));
    return [{ ...head, spec: { clusterIP: "127.0.0.1", ...spec, ports } }];
  }
  return /^gateway\.(networking\.k8s|envoyproxy)\.io\//.test(apiVersion) ? [{ ...head, spec }] : [];
}

/** `Programmed` and `BackendsAvailable` follow from the others, or from running pods. */
function failuresIn(conditions: Json[] = []): string[] {
  return conditions
    .filter(({ type, status }) =>
      type === "Conflicted"
        ? status === "True"
        : ["Accepted", "ResolvedRefs"].includes(type) && status !== "True",
    )
    .flatMap(({ reason }) => reason.split(/, ?/));
}

function failuresOf(object: Json): string[] {
  const { conditions, listeners = [], parents = [], ancestors } = object.status ?? {};
  const ofType = (part: Json, type: string) =>
    part.conditions?.filter((each) => each.type === type);
  const parts: [string, Json[]][] = [
    ["itself", conditions],
    ...listeners.map((listener) => [`listener ${listener.name}`, listener.conditions]),
    ...parents.flatMap((parent) => [
      [`parent ${parent.parentRef.name}`, ofType(parent, "Accepted")],
      ["backends", ofType(parent, "ResolvedRefs")],
    ]),
    ...(ancestors ?? []).map((ancestor) => ["policy", ancestor.conditions]),
  ];
  const lines = parts.flatMap(([part, own]) => failuresIn(own).map((why) => `${part}: ${why}`));
  if (object.kind.endsWith("Policy") && !ancestors?.length) lines.push("policy: NotAttached");
  return lines.map((line) => `${refKey(refOf(object))} ${line}`);
}

describe.skipIf(!hasUpstream(ENVOY_GATEWAY))("Envoy Gateway's translator", () => {
  let issued: Issued;
  beforeAll(async () => {
    issued = await issue(tempDir(), "any", { isAuthority: true, names: "DNS:*.test" });
  });

  /** It also holds each object against its CRD, and builds Envoy's configuration. */
  async function failuresWith(objects: Json[]): Promise<string[]> {
    const latest = new Map(objects.map((object) => [refKey(refOf(object)), object]));
    const input = [...latest.values()]
      .flatMap((object) => forTranslator(object, issued))
      .map((object) => dump(object, { skipInvalid: true, noRefs: true }))
      .join("---\n");
    const args = "x translate --from gateway-api --to gateway-api,xds --type route -o json -f -";
    const { code, stdout, stderr } = await startUpstream(ENVOY_GATEWAY, args.split(" "), { input })
      .exited;
    if (code !== 0) return [`refused: ${stderr.split("\n")[0]}`];
    const translated: Json[] = Object.values(JSON.parse(stdout)).filter(Array.isArray).flat();
    expect(translated.filter(({ kind }) => kind === "Gateway")).not.toEqual([]);
    return [...new Set(translated.flatMap(failuresOf))].sort();
  }

  test.each([
    ["cases", gatewayCases],
    ["migrations", migratedClusters],
  ])("gives the recorded status to our %s", { timeout: 1_800_000 }, async (name, inputs) => {
    const failures: Record<string, string[]> = {};
    for (const [input, objects] of inputs()) failures[input] = await failuresWith(objects);
    await expectRecorded(ENVOY_GATEWAY, name, failures);
  });
});
