import type { Finding } from "@/lib/checks/types";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { predict } from "@/lib/diagnosis/predict";
import { ownershipOf } from "@/lib/owners/managers";
import { hostsOf, routeAt, type RouteObject } from "@/lib/route-kinds";
import { whyOversized } from "@/lib/route-kinds/oversized";
import { requestOf } from "@/lib/routing/request";
import { wildcardOf } from "@/lib/routing/rules";
import { updateFor } from "@/lib/snapshot/changes";
import { withProgress } from "@/lib/snapshot/progress";
import { refKey } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { ComparedHop } from "./compare-traces";
import { previewInReport } from "./open";
import { Recorder, Recording } from "./recorder";
import type { Redactor } from "./redact";
import type { Subjects } from "./subjects";
import { examplesOf, traceUrls, unlessRefused, type TracedRequest } from "./trace-urls";

export interface Recorded {
  recording: Recording;
  /** How many of its objects, from the first, are subjects. */
  subjectCount: number;
  compared: ComparedHop[];
  /** Hosts that the report would trace wrongly, as when a hidden rule wins. */
  distortedHosts: Set<string>;
  lostFindings: number;
}

/** A whole preview checks every subject again. Past this many checks, only its prediction is recorded. */
const PREVIEW_BUDGET = 3_000;

/** A large object that a fix changes costs as much as many subjects. */
const BYTES_PER_CHECK = 50;

/** Takes in the Ingresses of faraway hosts only if an answer differs without them. */
export function record(
  snapshot: Snapshot,
  subjects: Subjects,
  redact: Redactor,
  traced?: TracedRequest,
): Recorded {
  const hosts = [
    ...routesAmong(snapshot, subjects).flatMap(hostsOf),
    ...(traced ? [requestOf(traced.shared).host] : []),
  ];
  const nearbyHosts = new Set(["", ...hosts.flatMap((host) => [host, wildcardOf(host) ?? ""])]);
  const flaws = ({ distortedHosts, lostFindings }: Recorded): number =>
    distortedHosts.size + lostFindings;

  const narrow = recordReads(new Recording(snapshot, redact, nearbyHosts), subjects, traced);
  if (flaws(narrow) === 0) return narrow;
  const wide = recordReads(new Recording(snapshot, redact), subjects, traced);
  return flaws(wide) < flaws(narrow) ? wide : narrow;
}

/** Those whose hosts the reader can trace. */
function routesAmong(snapshot: Snapshot, { objects }: Subjects): RouteObject[] {
  return objects
    .flatMap((ref) => routeAt(snapshot, ref) ?? [])
    .filter((route) => !whyOversized(route));
}

/** Does everything that the reader may do: see the findings, trace their URLs and preview their fixes. */
function recordReads(recording: Recording, subjects: Subjects, traced?: TracedRequest): Recorded {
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

  const examples = examplesOf(recorder, routesAmong(recorder, subjects));
  const urls = [...findings.flatMap((finding) => finding.urls), ...examples];
  const compared = traceUrls(recorder, recording.cluster, urls, traced);
  const distortedHosts = new Set(compared.flatMap(({ host, unknown }) => (unknown ? host : [])));
  return {
    recording,
    subjectCount,
    compared,
    distortedHosts,
    lostFindings: wanted.size - findings.length,
  };
}

function previewFixes(
  recorder: Snapshot,
  findings: readonly Finding[],
  subjectCount: number,
): void {
  let spent = 0;
  const all = findings.flatMap(({ fixes }) => fixes);
  for (const { id, changes } of withProgress(recorder, "Previewing fixes", all)) {
    if (spent < PREVIEW_BUDGET) {
      unlessRefused(() => previewInReport(recorder, id));
      const changed = changes.map(({ object }) => objectAt(recorder, object));
      spent += subjectCount + JSON.stringify(changed).length / BYTES_PER_CHECK;
    } else
      predict(
        recorder,
        changes.map((change) => updateFor(recorder, change)),
      );
  }
}
