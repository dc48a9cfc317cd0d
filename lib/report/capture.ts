import { diagnose } from "@/lib/diagnosis/diagnose";
import { predict } from "@/lib/diagnosis/predict";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { ownershipOf } from "@/lib/owners/managers";
import { exampleUrls } from "@/lib/routing/examples";
import { parseRequest } from "@/lib/routing/request";
import { allRulesOf } from "@/lib/routing/rules";
import { trace } from "@/lib/routing/trace";
import { unique } from "@/lib/shared/collections";
import { isUserError } from "@/lib/shared/errors";
import { manifestOf, updateFor } from "@/lib/snapshot/changes";
import type { KubeObject, RawObject } from "@/lib/snapshot/objects";
import { refKey } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Source } from "@/lib/sources/types";
import { anonymise, anonymiserFor } from "./anonymise";
import {
  MAX_REPORT_BYTES,
  REPORT_KIND,
  REPORT_VERSION,
  reportTooLarge,
  type Report,
  type Scope,
} from "./format";
import { previewInReport } from "./open";
import { Recorder, Recording } from "./recorder";
import { replay } from "./replay";
import { mapStrings, withoutCredentials } from "./strings";
import { subjectsOf, type Subjects } from "./subjects";

export interface CaptureOptions extends Scope {
  anonymise?: boolean;
  ignore?: readonly string[];
}

/** A whole preview checks every subject again. Past this many checks, only its prediction is recorded. */
const PREVIEW_BUDGET = 3_000;

/** Runs the engine on redacted objects, and keeps exactly what it read. */
export function captureReport(
  snapshot: Snapshot,
  source: Pick<Source, "name" | "status">,
  options: CaptureOptions,
): Report {
  const { finding, url } = options;
  const scope = mapStrings(
    { finding, url, namespace: finding || url ? undefined : options.namespace },
    withoutCredentials,
  );
  const subjects = subjectsOf(snapshot, scope, options.ignore);
  const recording = new Recording(snapshot);
  // Recorded first, so that they lead the list of objects.
  for (const { kind, namespace, name } of subjects.objects) recording.get(kind, namespace, name);
  const subjectCount = recording.objects.size;
  const distortedHosts = rehearse(recording, subjects, scope);

  const objects = [...recording.objects.values()];
  const namespaces = new Set(objects.map(({ metadata }) => metadata.namespace));
  const gaps = Object.entries(snapshot.coverage).map(([kind, { reason, except }]) => [
    kind,
    { reason, except: except?.filter((name) => namespaces.has(name)) },
  ]);
  const { connection, currentAt } = source.status();
  const plain: Report = {
    kind: REPORT_KIND,
    version: REPORT_VERSION,
    takenAt: new Date(
      connection === "stale" && currentAt ? currentAt : Math.max(snapshot.now, currentAt ?? 0),
    ).toISOString(),
    cluster: withoutCredentials(source.name),
    serverVersion: snapshot.serverVersion,
    scope,
    anonymised: false,
    findings: [],
    withheld: [],
    hosts: [...recording.hosts].filter((host) => !distortedHosts.has(host)),
    subjects: subjectCount,
    objects: objects.map(serialised),
    absent: [...recording.absent],
    complete: Object.fromEntries(
      [...recording.complete].map(([index, keys]) => [index, [...keys]]),
    ),
    gaps: mapStrings(Object.fromEntries(gaps), withoutCredentials),
  };
  if (JSON.stringify(plain, null, 2).length > MAX_REPORT_BYTES) throw reportTooLarge();
  if (!options.anonymise) return withFindings(plain, subjects.findings, (text) => text);
  const replace = anonymiserFor(plain);
  return withFindings(anonymise(plain, replace), subjects.findings, replace);
}

/**
 * Does everything that the reader may do: see the findings, trace their URLs and preview their
 * fixes. Returns the hosts that the report would trace wrongly, as when a hidden rule wins.
 */
function rehearse(
  recording: Recording,
  { findings, objects }: Subjects,
  scope: Scope,
): Set<string> {
  const recorder = new Recorder(recording, new Set(objects.map(refKey)));
  const distortedHosts = new Set<string>();
  const subjects = objects.flatMap((ref) => objectAt(recorder, ref) ?? []);
  const wanted = new Set(findings.map(({ id }) => id));
  const reproduced = diagnose(recorder).findings.filter(({ id }) => wanted.has(id));
  for (const { object } of reproduced) {
    const owned = objectAt(recorder, object);
    if (owned) ownershipOf(recorder, owned);
  }

  const examples = subjects
    .flatMap((object) => (object.kind === "Ingress" ? allRulesOf(object) : []))
    .flatMap((rule) => exampleUrls(recorder, rule).map(({ url }) => url));
  const urls = [
    ...(scope.url ? [scope.url] : []),
    ...reproduced.flatMap((finding) => finding.urls),
    ...examples,
  ];
  for (const url of new Set(
    urls.flatMap((url) => [url.replace(/^https:/, "http:"), url.replace(/^http:/, "https:")]),
  ))
    unlessRefused(() => {
      const request = parseRequest(url);
      const recorded = trace(recorder, request, { explain: true, follow: true });
      const real = trace(recording.cluster, request, { brief: true });
      if (
        recorded.outcome !== "unknown" &&
        (recorded.outcome !== real.outcome || recorded.service !== real.service)
      )
        distortedHosts.add(request.host);
    });

  reproduced
    .flatMap(({ fixes }) => fixes)
    .forEach(({ id, changes }, index) => {
      if (index * subjects.length < PREVIEW_BUDGET)
        unlessRefused(() => previewInReport(recorder, id));
      else
        predict(
          recorder,
          changes.map((change) => updateFor(recorder, change)),
        );
    });
  return distortedHosts;
}

/** The fault may be the very host or path that an example URL was made from. */
function unlessRefused(work: () => unknown): void {
  try {
    work();
  } catch (error) {
    if (!isUserError(error)) throw error;
  }
}

function serialised(object: KubeObject): RawObject {
  const { original: _manifest, ...notes } = object.notes ?? {};
  return Object.keys(notes).length > 0 ? { ...manifestOf(object), notes } : manifestOf(object);
}

/** Opens the report as its reader will, so that it lists only findings that do come back. */
function withFindings(
  report: Report,
  wanted: readonly PublicFinding[],
  replace: (text: string) => string,
): Report {
  const reopened = diagnose(replay(report, "all")).findings;
  const ids = new Set(reopened.map(({ id }) => id));
  const matches = wanted.map(({ id, check, object }) => {
    if (ids.has(id)) return [id];
    // An id may be made from a host name or a value that has been replaced.
    const key = replace(refKey(object));
    return reopened
      .filter((other) => other.check === check && refKey(other.object) === key)
      .map((other) => other.id);
  });
  const findings = unique(matches.flat());
  return {
    ...report,
    scope:
      report.scope.finding && findings[0]
        ? { ...report.scope, finding: findings[0] }
        : report.scope,
    findings,
    withheld: unique(
      wanted.filter((_, index) => matches[index]?.length === 0).map(({ check }) => check),
    ),
  };
}
