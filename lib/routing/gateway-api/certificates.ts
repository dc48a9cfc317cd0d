import { certificatesFilling } from "@/lib/snapshot/certificates";
import type { KubeObject } from "@/lib/snapshot/objects";
import { isStored, qualifiedName, type FieldPath } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { asksCertManager, ISSUER_KEYS } from "../issuer-annotations";
import { parentSpecAt } from "./gateways";
import { describeMissingGrant, mayRefer, type GrantTarget } from "./grants";
import type { Listener } from "./listeners";

export type ListenerCertificate = { target: GrantTarget; field: FieldPath } & (
  | { state: "valid" }
  | { state: "invalid"; cause: "grant" | "missing"; reason: string }
  | { state: "unseen"; reason: string }
);

/** The object in which the listener is written, and its Gateway. They may be one. */
function holdersOf(snapshot: Snapshot, { owner, gateway }: Listener): (KubeObject | undefined)[] {
  return [owner, gateway].map((ref) =>
    present(parentSpecAt(snapshot, ref.kind === "ListenerSet" ? ref.kind : "Gateway", ref)),
  );
}

/** A ListenerSet without an issuer of its own takes its Gateway's, but not its `tls-acme`. */
export function requestsCertificates(snapshot: Snapshot, listener: Listener): boolean {
  const [owner, gateway] = holdersOf(snapshot, listener);
  const inherits = Object.values(ISSUER_KEYS).some((key) => gateway?.metadata.annotations?.[key]);
  return inherits || (owner !== undefined && asksCertManager(owner));
}

function awaitsCertManager(snapshot: Snapshot, listener: Listener, target: GrantTarget): boolean {
  if (certificatesFilling(snapshot, target).items.some((each) => !isStored(each))) return true;
  return (
    listener.hostname !== "" &&
    target.namespace === listener.owner.namespace &&
    holdersOf(snapshot, listener).some((holder) => holder && !isStored(holder)) &&
    requestsCertificates(snapshot, listener)
  );
}

/** Whether each reference resolves. What the Secret holds is left to the TLS checks. */
export function certificatesOf(snapshot: Snapshot, listener: Listener): ListenerCertificate[] {
  if (!listener.terminatesTls) return [];
  return listener.certificateRefs.map((target, position): ListenerCertificate => {
    const at = { target, field: [...listener.field, "tls", "certificateRefs", position] };
    const name = `${target.kind} ${qualifiedName(target)}`;
    const unseen = (reason: string): ListenerCertificate => ({ ...at, state: "unseen", reason });

    const granted = mayRefer(snapshot, listener.owner, target);
    if (granted.state === "refused") {
      const reason = describeMissingGrant(listener.owner, target);
      return { ...at, state: "invalid", cause: "grant", reason };
    }
    if (target.group !== "" || target.kind !== "Secret")
      return unseen(`${name} was not checked: we do not read its kind.`);
    const found = snapshot.get("Secret", target.namespace, target.name);
    if (found.state === "absent" && awaitsCertManager(snapshot, listener, target))
      return unseen(
        `${name} was not checked: cert-manager may create it once the manifests are applied.`,
      );
    if (found.state === "absent")
      return { ...at, state: "invalid", cause: "missing", reason: `${name} does not exist.` };
    if (found.state === "unseen") return unseen(`${name} was not checked: ${found.reason}`);
    return granted.state === "unseen"
      ? unseen(`The ReferenceGrant for ${name} was not checked: ${granted.reason}`)
      : { ...at, state: "valid" };
  });
}
