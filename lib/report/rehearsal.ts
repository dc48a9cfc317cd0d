import { dequal } from "dequal";
import type { Finding } from "@/lib/checks/types";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { predict } from "@/lib/diagnosis/predict";
import { ownershipOf } from "@/lib/owners/managers";
import { exampleUrls } from "@/lib/routing/examples";
import { parseRequest } from "@/lib/routing/request";
import { allRulesOf, hostsOf, wildcardOf } from "@/lib/routing/rules";
import { trace } from "@/lib/routing/trace";
import type { Trace } from "@/lib/routing/types";
import { isUserError } from "@/lib/shared/errors";
import { updateFor } from "@/lib/snapshot/changes";
import type { Ingress } from "@/lib/snapshot/objects";
import { refKey } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Scope } from "./format";
import { previewInReport } from "./open";
import { Recorder, Recording } from "./recorder";
import type { Subjects } from "./subjects";

export interface Rehearsal {
  recording: Recording;
  /** How many of its objects, from the first, are subjects. */
  subjectCount: number;
  /** Hosts that the report would trace wrongly, as when a hidden rule wins. */
  distortedHosts: Set<string>;
  lostFindings: number;
}

/** A whole preview checks every subject again. Past this many checks, only its prediction is recorded. */
const PREVIEW_BUDGET = 3_000;

/** Takes in the Ingresses of faraway hosts only if an answer differs without them. */
export function record(snapshot: Snapshot, subjects: Subjects, scope: Scope): Rehearsal {
  const hosts = [
    ...ingressesAmong(snapshot, subjects).flatMap(hostsOf),
    ...(scope.url ? [parseRequest(scope.url).host] : []),
  ];
  const nearbyHosts = new Set(["", ...hosts.flatMap((host) => [host, wildcardOf(host) ?? ""])]);
  const flaws = ({ distortedHosts, lostFindings }: Rehearsal): number =>
    distortedHosts.size + lostFindings;

  const narrow = rehearse(new Recording(snapshot, nearbyHosts), subjects, scope);
  if (flaws(narrow) === 0) return narrow;
  const wide = rehearse(new Recording(snapshot), subjects, scope);
  return flaws(wide) < flaws(narrow) ? wide : narrow;
}

function ingressesAmong(snapshot: Snapshot, { objects }: Subjects): Ingress[] {
  return objects
    .map((ref) => objectAt(snapshot, ref))
    .filter((object) => object?.kind === "Ingress");
}

/** Does everything that the reader may do: see the findings, trace their URLs and preview their fixes. */
function rehearse(recording: Recording, subjects: Subjects, scope: Scope): Rehearsal {
  for (const { kind, namespace, name } of subjects.objects) recording.get(kind, namespace, name);
  const subjectCount = recording.objects.size;
  const recorder = new Recorder(recording, new Set(subjects.objects.map(refKey)));

  const wanted = new Set(subjects.findings.map(({ id }) => id));
  const findings = diagnose(recorder).findings.filter(({ id }) => wanted.has(id));
  for (const { object } of findings) {
    const owned = objectAt(recorder, object);
    if (owned) ownershipOf(recorder, owned);
  }
  previewFixes(recorder, findings, subjectCount);

  const examples = ingressesAmong(recorder, subjects)
    .flatMap(allRulesOf)
    .flatMap((rule) => exampleUrls(recorder, rule).map(({ url }) => url));
  const urls = [
    ...(scope.url ? [scope.url] : []),
    ...findings.flatMap((finding) => finding.urls),
    ...examples,
  ];
  const distortedHosts = traceUrls(recorder, recording.cluster, urls);
  return { recording, subjectCount, distortedHosts, lostFindings: wanted.size - findings.length };
}

function previewFixes(
  recorder: Snapshot,
  findings: readonly Finding[],
  subjectCount: number,
): void {
  for (const [index, { id, changes }] of findings.flatMap(({ fixes }) => fixes).entries()) {
    if (index * subjectCount < PREVIEW_BUDGET) unlessRefused(() => previewInReport(recorder, id));
    else
      predict(
        recorder,
        changes.map((change) => updateFor(recorder, change)),
      );
  }
}

/** Returns the hosts on which the recorder and the cluster disagree. */
function traceUrls(recorder: Snapshot, cluster: Snapshot, urls: readonly string[]): Set<string> {
  // Not the path or the location, from which credentials have been taken on purpose.
  const destination = ({ outcome, service, candidates }: Trace): unknown => [
    outcome,
    service,
    candidates,
  ];
  const distorted = new Set<string>();
  for (const url of new Set(
    urls.flatMap((url) => [url.replace(/^https:/, "http:"), url.replace(/^http:/, "https:")]),
  )) {
    unlessRefused(() => {
      const request = parseRequest(url);
      const recorded = trace(recorder, request, { explain: true, follow: true });
      const real = trace(cluster, request, { brief: true });
      if (!dequal(destination(recorded), destination(real))) distorted.add(request.host);
    });
  }
  return distorted;
}

/** The fault may be the very host or path that an example URL was made from. */
function unlessRefused(work: () => unknown): void {
  try {
    work();
  } catch (error) {
    if (!isUserError(error)) throw error;
  }
}
