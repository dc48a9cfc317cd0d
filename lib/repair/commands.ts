import { printable, shellCommand } from "@/lib/shared/text";
import type { Change } from "@/lib/snapshot/changes";
import { groupOf, KINDS } from "@/lib/snapshot/kinds";
import { mayHoldCredentials } from "./helm-credentials";

/** `printable` writes escapes that JSON reads back as the same characters. */
function asJson(value: unknown): string {
  return printable(JSON.stringify(value));
}

export function kubectlCommand(change: Change, context?: string): string {
  const { kind, namespace, name } = change.object;
  const { plural, apiVersions } = KINDS[kind];
  const resource = [plural, groupOf(apiVersions[0] ?? "")].filter(Boolean).join(".");
  const kubectl = (...words: string[]): string =>
    shellCommand([
      "kubectl",
      ...(context ? [`--context=${context}`] : []),
      ...(namespace ? [`--namespace=${namespace}`] : []),
      ...words,
    ]);

  // A patch with its credentials masked would overwrite them.
  if (mayHoldCredentials(change)) return kubectl("edit", `${resource}/${name}`);
  if ("create" in change)
    return `${shellCommand(["printf", "%s", asJson(change.create)])} | ${kubectl("create", "-f", "-")}`;
  if ("delete" in change) return kubectl("delete", `${resource}/${name}`);
  return kubectl("patch", `${resource}/${name}`, "--type=json", "-p", asJson(change.patch));
}
