import { diagnose } from "@/lib/diagnosis/diagnose";
import { findingsAbout, listFindings } from "@/lib/diagnosis/select";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { uniqueBy } from "@/lib/shared/collections";
import { UserError } from "@/lib/shared/errors";
import { refKey, refOf, sameRef, type ObjectRef } from "@/lib/snapshot/refs";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Scope } from "./format";

export interface Subjects {
  findings: PublicFinding[];
  objects: ObjectRef[];
}

/** What a report is about. A finding or a URL comes before a namespace; with none, it is everything. */
export function subjectsOf(snapshot: Snapshot, scope: Scope, ignore?: readonly string[]): Subjects {
  const parts = [
    ...(scope.finding ? [ofFinding(snapshot, scope.finding)] : []),
    ...(scope.url ? [ofUrl(snapshot, scope.url, ignore)] : []),
  ];
  if (parts.length === 0) parts.push(ofNamespace(snapshot, scope.namespace, ignore));

  const findings = uniqueBy(
    parts.flatMap((part) => part.findings),
    ({ id }) => id,
  );
  // One cause can have symptoms all over the cluster, and only those in scope are wanted.
  const isInScope = ({ namespace }: ObjectRef): boolean =>
    Boolean(scope.finding) || (!scope.url && (!scope.namespace || namespace === scope.namespace));
  const involved = findings.flatMap(({ object, evidence, related }) => [
    object,
    ...evidence.map((item) => item.object),
    ...related.filter(isInScope),
  ]);
  return {
    findings,
    objects: uniqueBy([...parts.flatMap((part) => part.objects), ...involved], refKey),
  };
}

function ofFinding(snapshot: Snapshot, id: string): Subjects {
  const finding = diagnose(snapshot).findings.find((candidate) => candidate.id === id);
  if (finding) return { findings: [finding], objects: [] };
  throw new UserError(
    "not-found",
    `There is no finding "${id}". It may have gone: list the findings again.`,
  );
}

function ofUrl(snapshot: Snapshot, url: string, ignore: readonly string[] = []): Subjects {
  const answer = trace(snapshot, parseRequest(url), { explain: true, follow: true });
  const hops = [answer, ...(answer.redirects ?? [])];
  const rules = hops.flatMap(({ rule, losers }) =>
    rule ? [rule] : losers.slice(0, 3).map((loser) => loser.rule),
  );
  const sources = rules.map(({ source }) => source);
  // A shared controller is related to many findings that have nothing to do with this URL.
  const passed = hops.flatMap(({ steps }) => steps.flatMap(({ object }) => object ?? []));
  const findings = [
    ...sources.flatMap((source) => findingsAbout(snapshot, source)),
    ...passed.flatMap((ref) =>
      findingsAbout(snapshot, ref).filter(
        ({ object, severity }) => severity !== "info" && sameRef(object, ref),
      ),
    ),
  ];
  return {
    findings: findings.filter(({ id, check }) => !ignore.includes(id) && !ignore.includes(check)),
    objects: sources,
  };
}

function ofNamespace(
  snapshot: Snapshot,
  namespace: string | undefined,
  ignore?: readonly string[],
): Subjects {
  return {
    findings: listFindings(snapshot, { namespace, ignore }).findings,
    objects: listAll(snapshot, "Ingress", namespace).items.map(refOf),
  };
}
