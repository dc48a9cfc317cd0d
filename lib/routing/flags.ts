import { entryOf } from "@/lib/shared/collections";
import type { Container, KubeObject } from "@/lib/snapshot/objects";
import { namespaceOf } from "@/lib/snapshot/refs";
import type { Lookup, Snapshot } from "@/lib/snapshot/snapshot";

/** The value of a container's variable, following a reference to its namespace or a ConfigMap. */
export function variableOf(
  snapshot: Snapshot,
  owner: KubeObject,
  container: Container,
  name: string,
): Lookup<string> {
  const variable = container.env?.findLast((candidate) => candidate.name === name);
  if (!variable)
    return container.envFrom?.length
      ? { state: "unseen", reason: `${name} may come from envFrom` }
      : { state: "absent" };
  if (!variable.valueFrom) return { state: "present", value: variable.value ?? "" };

  const { fieldRef, configMapKeyRef } = variable.valueFrom;
  if (fieldRef?.fieldPath === "metadata.namespace")
    return { state: "present", value: namespaceOf(owner) };
  if (!configMapKeyRef?.name)
    return { state: "unseen", reason: `${name} is set when the pod starts` };
  const configMap = snapshot.get("ConfigMap", namespaceOf(owner), configMapKeyRef.name);
  if (configMap.state !== "present") return configMap;
  const value = entryOf(configMap.value.data, configMapKeyRef.key ?? "");
  return value === undefined ? { state: "absent" } : { state: "present", value };
}

/**
 * A container's flags by lower-case name, with `$(VAR)` expanded where it can be. A bare flag is
 * "true" and the last repeat wins.
 */
export function flagsOf(
  snapshot: Snapshot,
  owner: KubeObject,
  container: Container,
): Map<string, string> {
  const flags = new Map<string, string>();
  for (const argument of container.args ?? []) {
    const [, name, value = "true"] = /^--?([^=]+)(?:=(.*))?$/s.exec(argument) ?? [];
    if (!name) continue;
    const expanded = value.replace(/\$\((\w+)\)/g, (written, variable: string) => {
      const found = variableOf(snapshot, owner, container, variable);
      return found.state === "present" ? found.value : written;
    });
    flags.set(name.toLowerCase(), expanded);
  }
  return flags;
}

/** Go's strconv.ParseBool. */
export function parseBool(text: string | undefined): boolean | undefined {
  if (text === undefined) return undefined;
  if (/^(1|t|T|true|TRUE|True)$/.test(text)) return true;
  return /^(0|f|F|false|FALSE|False)$/.test(text) ? false : undefined;
}
