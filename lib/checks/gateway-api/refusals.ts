import {
  attachedListenersOf,
  attachmentsOf,
  type Attachment,
  type AttachmentCause,
} from "@/lib/routing/gateway-api";
import { rulesOf } from "@/lib/route-kinds";
import type { GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import { describe, describeRef, refKey } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { fault, notChecked, type Fault, type NotCheckedResult } from "../define";
import { exposureOf, urlsOf } from "../ingress-facts";

export type RefusedAttachment = Extract<Attachment, { state: "refused" }>;

export const MOST_FIXES = 3;

type Explanation = Partial<Pick<Fault, "at" | "related" | "fixes" | "symptomOf">> & {
  hint?: string;
};

/** A fault for each parentRef that is refused for one of these causes. */
export function* refusalsOf(
  snapshot: Snapshot,
  route: GatewayRoute,
  causes: readonly AttachmentCause[],
  explain: (attachment: RefusedAttachment) => Explanation,
): Iterable<Fault | NotCheckedResult> {
  const attachments = attachmentsOf(snapshot, route);
  const isServed = attachments.some(({ state }) => state !== "refused");
  for (const attachment of attachments) {
    const { parent, sectionName, port, field } = attachment;
    if (attachment.state === "unseen")
      yield notChecked(`Whether routes attach to ${describeRef(parent)}`, attachment.reason);
    if (attachment.state !== "refused" || !causes.includes(attachment.cause)) continue;
    const { hint, ...rest } = explain(attachment);
    const effect = isServed ? "Only its other parents serve it." : "None of its rules is served.";
    yield fault({
      key: [refKey(parent), sectionName, port].join(":"),
      severity: isServed ? "warning" : "error",
      at: field,
      summary: `${describe(route)} does not attach: ${attachment.reason}`,
      detail: [effect, hint].filter(Boolean).join(" "),
      evidence: attachment.candidates
        .slice(0, MOST_FIXES)
        .map(({ owner, field }) => ({ object: owner, field })),
      urls: urlsOf(snapshot, rulesOf(route)),
      explains: [CAUSE.attachment(route)],
      ...rest,
    });
  }
}

/** What a fix that attaches the route exposes. */
export function attachingConsequence(
  snapshot: Snapshot,
  route: GatewayRoute,
  through: string,
): string {
  return `The route's backends become reachable through ${through}. ${exposureOf(snapshot, route) ?? ""}`.trim();
}

/** Whether the route would attach if this parentRef had these values. */
export function wouldAttach(
  snapshot: Snapshot,
  route: GatewayRoute,
  { field }: Attachment,
  values: object,
): boolean {
  const written = route.spec?.parentRefs?.[Number(field[2])];
  const changed = { ...route, spec: { ...route.spec, parentRefs: [{ ...written, ...values }] } };
  return attachmentsOf(snapshot, changed as GatewayRoute)[0]?.state === "attached";
}

/** Whether the route names this listener already. The API server refuses a repeated parentRef. */
export function isAttachedTo(snapshot: Snapshot, route: GatewayRoute, key: string): boolean {
  return attachedListenersOf(snapshot, route).some(({ listener }) => listener.key === key);
}
