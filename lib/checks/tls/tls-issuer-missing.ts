import {
  clashingKeysOf,
  ISSUER_GROUP,
  ISSUER_KEYS,
  ISSUER_KIND,
  namesExternalIssuer,
  REQUESTING_KINDS,
  type Requester,
} from "@/lib/routing/issuer-annotations";
import { closest, listOf } from "@/lib/shared/text";
import { editRoute } from "@/lib/owners/edits";
import { gatewayOfSet, parentSpecAt } from "@/lib/routing/gateway-api";
import { annotationPath, describe, namespaceOf, refOf } from "@/lib/snapshot/refs";
import { listAll, present, type Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked, type FixDraft } from "../define";
import { setAnnotation } from "../ingress-facts";
import { hasTls } from "../preconditions";
import { tlsEntriesOf } from "./tls-entries";

/** cert-manager puts a Gateway's `issuer-kind` and `issuer-group` in place of its ListenerSets' own. */
function gatewaySetsIssuerType(snapshot: Snapshot, holder: Requester): boolean {
  if (holder.kind !== "ListenerSet" || !holder.spec?.parentRef) return false;
  const gateway = present(parentSpecAt(snapshot, "Gateway", gatewayOfSet(holder)));
  return [ISSUER_KIND, ISSUER_GROUP].some((key) => {
    const value = gateway?.metadata.annotations?.[key];
    return value !== undefined && value !== holder.metadata.annotations?.[key];
  });
}

export const tlsIssuerMissing = defineCheck({
  id: "tls-issuer-missing",
  family: "TLS",
  severity: "error",
  title: "cert-manager issuer does not exist",
  description:
    "An Ingress, Gateway or ListenerSet names an Issuer or ClusterIssuer that does not exist, or exists as the other kind. It is a warning while the Secret still holds a certificate. External issuers, named with `issuer-group`, are not checked.",
  remedy:
    "Use `cert-manager.io/cluster-issuer` for a ClusterIssuer, and `cert-manager.io/issuer` for an Issuer in the same namespace.",
  subjects: REQUESTING_KINDS,
  reads: ["controllers", "certificates", "ClusterIssuer", "Issuer"],
  when: hasTls,
  *run({ snapshot, object: holder }) {
    const annotations = holder.metadata.annotations ?? {};
    const key = Object.values(ISSUER_KEYS).find((candidate) => annotations[candidate]);
    const name = key && annotations[key];
    const kind =
      key === ISSUER_KEYS.ClusterIssuer ? "ClusterIssuer" : (annotations[ISSUER_KIND] ?? "Issuer");
    if (
      !key ||
      !name ||
      namesExternalIssuer(holder) ||
      clashingKeysOf(holder).length > 0 ||
      !hasTls({ snapshot, object: holder }) ||
      (kind !== "Issuer" && kind !== "ClusterIssuer")
    )
      return;
    if (gatewaySetsIssuerType(snapshot, holder))
      return yield notChecked(`issuer ${name}`, "Its Gateway sets the issuer's kind or group.");

    const scope = (of: keyof typeof ISSUER_KEYS): string | undefined =>
      of === "Issuer" ? namespaceOf(holder) : undefined;
    const found = snapshot.get(kind, scope(kind), name);
    if (found.state === "unseen") yield notChecked(`${kind} ${name}`, found.reason);
    if (found.state !== "absent") return;

    const otherKind = kind === "Issuer" ? "ClusterIssuer" : "Issuer";
    const namesake = present(snapshot.get(otherKind, scope(otherKind), name));
    const names = listAll(snapshot, kind, scope(kind)).items.map(({ metadata }) => metadata.name);
    const similar = names.filter(
      (other) =>
        closest(name, names).includes(other) ||
        other.startsWith(`${name}-`) ||
        name.startsWith(`${other}-`) ||
        names.length === 1,
    );
    const kindEdits = [
      setAnnotation(key, undefined),
      setAnnotation(ISSUER_KIND, undefined),
      setAnnotation(ISSUER_GROUP, undefined),
      setAnnotation(ISSUER_KEYS[otherKind], name),
    ];
    const fixes: FixDraft[] = namesake
      ? [
          {
            slug: "use-other-kind",
            title: `Use the ${otherKind} ${name}`,
            plan: editRoute(snapshot, holder, kindEdits),
            safe: true,
          },
        ]
      : similar.map((other) => ({
          slug: `use-${other}`,
          title: `Use ${kind} ${other}`,
          plan: editRoute(snapshot, holder, [setAnnotation(key, other)]),
          consequence: `cert-manager requests a certificate from ${other}.`,
        }));
    const entries = tlsEntriesOf(snapshot, holder);
    const unissued = entries.some(({ certificate }) => certificate.state === "absent");
    yield fault({
      severity: unissued ? "error" : "warning",
      at: annotationPath(key),
      summary: `${describe(holder)} names the ${kind} ${name}, which does not exist.`,
      detail: `cert-manager cannot ${unissued ? "issue" : "issue or renew"} its certificate. ${namesake ? `${name} is ${otherKind === "Issuer" ? "an" : "a"} ${otherKind}, which is named with ${ISSUER_KEYS[otherKind]}.` : names.length > 0 ? `There is ${listOf(names)}.` : `There is no ${kind} to use.`}`,
      related: namesake && [refOf(namesake)],
      urls: entries.flatMap(({ urls }) => urls),
      fixes,
      explains: [CAUSE.certificate(holder)],
    });
  },
});
