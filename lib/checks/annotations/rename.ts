import { editIngress } from "@/lib/owners/edits";
import type { Ingress } from "@/lib/snapshot/objects";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import type { FixDraft } from "../define";
import { exposureOf, setAnnotation } from "../ingress-facts";

/** Turning one of these on can move, block or lock out traffic that flows today. */
const CHANGES_ROUTING =
  /auth|source-range|redirect|rewrite|use-regex|app-root|alias|passthrough|snippet|limit-|modsecurity|cors|protocol|canary(-weight)?$|vhost|default-backend|http-errors|mirror/;

/** The annotation for a setting that nginx itself, and F5's controller, call something else. */
export function nginxNameFor(name: string): string {
  return name === "client-max-body-size" ? "proxy-body-size" : name;
}

export function effectOfEnabling(
  snapshot: Snapshot,
  ingress: Ingress,
  key: string,
): string | undefined {
  if (!CHANGES_ROUTING.test(key)) return undefined;
  return (
    exposureOf(snapshot, ingress) ??
    `${key.split("/").at(-1)} has had no effect so far, and starts to apply to live traffic.`
  );
}

/** Moves an annotation to the key that works, or just removes it when that key is already set. */
export function renameFix(
  snapshot: Snapshot,
  ingress: Ingress,
  from: string,
  to: string,
  value = ingress.metadata.annotations?.[from],
): FixDraft {
  const removal = setAnnotation(from, undefined);
  if (ingress.metadata.annotations?.[to] !== undefined) {
    return {
      slug: "remove",
      title: `Remove it, since ${to} is already set`,
      plan: editIngress(snapshot, ingress, [removal]),
      safe: true,
    };
  }
  return {
    slug: `use-${to.split("/").at(-1)}`,
    title: `Replace it with ${to}`,
    plan: editIngress(snapshot, ingress, [removal, setAnnotation(to, value)]),
    safe: true,
    consequence: effectOfEnabling(snapshot, ingress, to),
  };
}

/** The faults that follow when this annotation was meant and does not take effect. */
export function causesBehind(name: string, ingress: Ingress["metadata"]): string[] {
  if (name === "rewrite-target" || name === "use-regex") return [CAUSE.rewrite(ingress)];
  if (name === "backend-protocol") return [CAUSE.protocol(ingress)];
  return name === "canary" ? [CAUSE.duplicate(ingress)] : [];
}
