import * as z from "zod/mini";
import type { Diagnosis } from "@/lib/diagnosis/types";
import { requestOf } from "@/lib/routing/request";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { unseenReason } from "@/lib/snapshot/coverage";
import { ingest } from "@/lib/snapshot/ingest";
import type { Kind } from "@/lib/snapshot/kinds";
import { bucketKey } from "@/lib/snapshot/object-table";
import type { KubeObject, ObjectOf, RawObject } from "@/lib/snapshot/objects";
import { keyOf, refKey } from "@/lib/snapshot/refs";
import type {
  Index,
  Listing,
  Lookup,
  RequestTarget,
  Snapshot,
  Update,
} from "@/lib/snapshot/snapshot";
import {
  damagedReport,
  notesSchema,
  type ComparedRequest,
  type Report,
  type ValueMatch,
} from "./format";
import { LEFT_OUT, SnapshotWrapper } from "./snapshot-wrapper";
import { editionOfKind, editionOfLookup, lookupName } from "./lookups";
import { testedByStandIn } from "./matched-values";

interface Known {
  edition: number;
  hosts: ReadonlySet<string>;
  requests: ReadonlyMap<string, ComparedRequest>;
  standIns: readonly ValueMatch[];
  absent: ReadonlySet<string>;
  complete: ReadonlyMap<string, ReadonlySet<string>>;
  /** Missing when every finding is wanted, as after a fix. */
  findings?: ReadonlySet<string>;
}

/** The cluster as the report saw it. What it did not record is unseen, never absent. */
export function replay(
  report: Report,
  findings: readonly string[] | "all" = report.findings,
): Snapshot {
  const { takenAt, gaps: coverage, serverVersion } = report;
  const options = { now: Date.parse(takenAt), coverage, serverVersion, tracking: false };
  const edition = report.edition ?? 1;
  const objects = report.objects.map(readObject);
  const subjects = new Set(objects.slice(0, report.subjects).flat().map(keyOf));
  return new Replay(new BaseSnapshot(objects.flat(), options), subjects, {
    edition,
    standIns: report.standIns ?? [],
    hosts: new Set(report.hosts),
    requests: new Map(report.requests?.map((each) => [requestKey(requestOf(each), edition), each])),
    absent: new Set(report.absent),
    complete: new Map(
      Object.entries(report.complete).map(([index, keys]) => [index, new Set(keys)]),
    ),
    findings: findings === "all" ? undefined : new Set(findings),
  });
}

/** No route that the first edition knew of could test a query. */
function requestKey(
  { method, scheme, host, path, query, headers }: RequestTarget,
  edition: number,
): string {
  return JSON.stringify([
    method,
    scheme,
    host,
    path,
    edition > 1 && query,
    Object.entries(headers).sort(),
  ]);
}

function readObject(raw: RawObject): KubeObject[] {
  let result: ReturnType<typeof ingest>;
  try {
    result = ingest(raw);
  } catch {
    throw damagedReport("an object is nested too deeply");
  }
  const notes = z.safeParse(notesSchema, raw.notes);
  if (result.state === "invalid") throw damagedReport(result.problem);
  if (!notes.success) throw damagedReport("an object's notes are not valid");
  if (result.state === "unrelated") return [];
  return [
    notes.data
      ? { ...result.object, notes: { ...notes.data, ...result.object.notes } }
      : result.object,
  ];
}

class Replay extends SnapshotWrapper {
  constructor(
    inner: Snapshot,
    subjects: ReadonlySet<string>,
    private readonly known: Known,
  ) {
    super(inner, subjects);
  }

  get<K extends Kind>(kind: K, namespace: string | undefined, name: string): Lookup<ObjectOf<K>> {
    const found = this.inner.get(kind, namespace, name);
    if (found.state === "present" || editionOfKind(kind) > this.known.edition) return found;
    return this.known.absent.has(refKey({ kind, namespace, name }))
      ? { state: "absent" }
      : { state: "unseen", reason: this.whyUnseen(kind, namespace) };
  }

  find<K extends Kind>(index: Index<K>, key: string, namespace?: string): Listing<ObjectOf<K>> {
    const listing = this.inner.find(index, key, namespace);
    const { items } = listing;
    if (this.isListingSubjects) return this.subjectsAmong(items);
    // Its sender could not have recorded this lookup, and got their answers from these objects.
    if (editionOfLookup(index) > this.known.edition) return listing;
    return this.isComplete(index as Index, key, namespace)
      ? { items }
      : { items, unseen: this.whyUnseen(index.kind, namespace) };
  }

  /** Steers a search to a lookup that was recorded. */
  sizeHint<K extends Kind>(index: Index<K>, key: string, namespace?: string): number {
    return this.isComplete(index as Index, key, namespace) ? 0 : 1;
  }

  blindSpot(request: RequestTarget): string | undefined {
    const tested = testedByStandIn(this.known.standIns, request);
    if (this.known.hosts.has(request.host) && !tested) return undefined;
    const compared = this.known.requests.get(requestKey(request, this.known.edition));
    if (compared) return compared.unknown;
    return tested
      ? `The value with which a route compares ${tested} is ${LEFT_OUT}.`
      : `What decides the routes of ${request.host} is ${LEFT_OUT}.`;
  }

  overlay(updates: readonly Update[]): Snapshot {
    const deleted = updates.flatMap(({ ref, object }) => (object ? [] : refKey(ref)));
    return new Replay(this.inner.overlay(updates), this.subjectsAfter(updates), {
      ...this.known,
      absent: new Set([...this.known.absent, ...deleted]),
      findings: undefined,
    });
  }

  /** Its subjects may have other findings, for which nothing was recorded. */
  protected override narrow(diagnosis: Diagnosis): Diagnosis {
    const { findings: wanted } = this.known;
    return {
      ...diagnosis,
      findings: diagnosis.findings.filter(({ id }) => wanted?.has(id) ?? true),
      notChecked: diagnosis.notChecked.filter(({ reason }) => !reason.includes(LEFT_OUT)),
      unchecked: diagnosis.unchecked.filter(({ reason }) => !reason.includes(LEFT_OUT)),
    };
  }

  private isComplete(index: Index, key: string, namespace: string | undefined): boolean {
    return (
      this.known.complete.get(lookupName(index))?.has(bucketKey(index, key, namespace)) ?? false
    );
  }

  private whyUnseen(kind: Kind, namespace: string | undefined): string {
    return unseenReason(this.coverage, kind, namespace) ?? LEFT_OUT;
  }
}
