import { diagnose } from "@/lib/diagnosis/diagnose";
import { diagnosePaste } from "@/lib/diagnosis/pasted-request";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { routesOnHost } from "@/lib/route-kinds/lookups";
import { whyOversized } from "@/lib/route-kinds/oversized";
import { withPasteRead } from "@/lib/routing/paste";
import { hasScheme, requestOf, type WrittenRequest } from "@/lib/routing/request";
import { unique, uniqueBy } from "@/lib/shared/collections";
import { redactUrlsIn } from "@/lib/shared/urls";
import { manifestOf } from "@/lib/snapshot/changes";
import type { KubeObject, RawObject } from "@/lib/snapshot/objects";
import { refKey } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Source } from "@/lib/sources/types";
import { anonymise, anonymiserFor } from "./anonymise";
import { withoutChangedAnswers } from "./anonymise-answers";
import { contestedHosts } from "./compare-traces";
import { MAX_REPORT_BYTES, REPORT_KIND, REPORT_VERSION, type Report, type Scope } from "./format";
import { EDITION } from "./lookups";
import { MatchedValues, standInsAmong, testedByStandIn } from "./matched-values";
import { redactorFor } from "./redact";
import { record } from "./record";
import { replay } from "./replay";
import { routedWords } from "./routed-words";
import { redactRequest, withoutUser } from "./shared-request";
import { requireRoomFor, tooManyRoutes } from "./size";
import { mapStrings } from "./strings";
import { routesIn, subjectsOf } from "./subjects";

export interface CaptureOptions extends Scope {
  anonymise?: boolean;
  ignore?: readonly string[];
}

/** Runs the engine on redacted objects, and keeps exactly what it read. */
export function captureReport(
  snapshot: Snapshot,
  source: Pick<Source, "name" | "status">,
  options: CaptureOptions,
): Report {
  const { finding, url, method, headers, via } = options;
  const routed = routedWords(snapshot);
  const matched = new MatchedValues(snapshot);
  const typed = url ? requestMeant(snapshot, { url, method, headers, via }) : undefined;
  const traced = typed && { typed, shared: redactRequest(snapshot, typed, routed, matched) };
  const namespace = finding || url ? undefined : options.namespace;
  const scope = mapStrings({ finding, ...traced?.shared, namespace }, (text) => text);
  const redact = redactorFor(routed, matched);
  const routes = routesIn(snapshot, { ...scope, ...typed }, options.ignore);
  requireRoomFor(snapshot, routes, (object) => serialised(redact(object)));
  const subjects = subjectsOf(snapshot, { ...scope, ...typed }, options.ignore);
  const { recording, subjectCount, compared, distortedHosts } = record(
    snapshot,
    subjects,
    redact,
    traced,
  );
  const traceable = [...recording.hosts];
  const partial = new Set([
    ...distortedHosts,
    ...contestedHosts(snapshot, traceable),
    // Another object's finding can name a URL there, but the host's other rules were not tried.
    ...traceable.filter((host) => routesOnHost(snapshot, host).items.some(whyOversized)),
  ]);
  const objects = [...recording.objects.values()];
  const standIns = uniqueBy(standInsAmong(objects), (match) => JSON.stringify(match));
  const requests = uniqueBy(
    compared.flatMap(({ host, ...request }) =>
      partial.has(host) || (standIns.length > 0 && testedByStandIn(standIns, requestOf(request)))
        ? request
        : [],
    ),
    ({ url, method, headers }) => JSON.stringify([url, method, headers]),
  );

  const namespaces = new Set(objects.map(({ metadata }) => metadata.namespace));
  const gaps = Object.entries(snapshot.coverage).map(([kind, { reason, except }]) => [
    kind,
    { reason, except: except?.filter((name) => namespaces.has(name)) },
  ]);
  const { connection, currentAt } = source.status();
  const plain: Report = {
    kind: REPORT_KIND,
    version: REPORT_VERSION,
    edition: EDITION,
    takenAt: new Date(
      connection === "stale" && currentAt ? currentAt : Math.max(snapshot.now, currentAt ?? 0),
    ).toISOString(),
    cluster: redactUrlsIn(source.name),
    serverVersion: snapshot.serverVersion,
    scope,
    anonymised: false,
    findings: [],
    withheld: [],
    hosts: traceable.filter((host) => !partial.has(host)),
    ...(requests.length > 0 && { requests }),
    ...(standIns.length > 0 && { standIns }),
    subjects: subjectCount,
    objects: objects.map(serialised),
    absent: [...recording.absent],
    complete: Object.fromEntries(
      [...recording.complete].map(([index, keys]) => [index, [...keys]]),
    ),
    gaps: mapStrings(Object.fromEntries(gaps), (text) => redactUrlsIn(text)),
  };
  if (JSON.stringify(plain, null, 2).length > MAX_REPORT_BYTES) throw tooManyRoutes(routes);
  if (!options.anonymise) return withFindings(plain, subjects.findings, (text) => text);
  const replace = anonymiserFor(plain);
  const anonymised = withoutChangedAnswers(plain, anonymise(plain, replace), compared, replace);
  return withFindings(anonymised, subjects.findings, replace);
}

/** With the scheme that a trace of it shows. */
function requestMeant(snapshot: Snapshot, given: WrittenRequest): WrittenRequest {
  const written = withoutUser(withPasteRead(given));
  return hasScheme(written.url)
    ? written
    : { ...written, url: diagnosePaste(snapshot, written).request.url };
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
