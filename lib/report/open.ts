import { groupNotChecked, type NotCheckedGroup } from "@/lib/diagnosis/not-checked";
import { diagnoseRequest } from "@/lib/diagnosis/on-path";
import { listFindings } from "@/lib/diagnosis/select";
import type { FindingList } from "@/lib/diagnosis/types";
import { previewLocally } from "@/lib/repair/preview/build-preview";
import type { Preview } from "@/lib/repair/types";
import { requestOf } from "@/lib/routing/request";
import type { Trace } from "@/lib/routing/types";
import { unique } from "@/lib/shared/collections";
import { count, listOf } from "@/lib/shared/text";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Report } from "./format";
import { replay } from "./replay";
import { describeSent } from "./shared-request";
import { subjectOf } from "./subject-title";

export interface OpenReport extends Pick<FindingList, "findings"> {
  report: Report;
  snapshot: Snapshot;
  /** With all that its sender could not see. */
  notChecked: NotCheckedGroup[];
  title: string;
  /** When and where it was taken. */
  origin: string;
  /** What its reader must know of its limits. */
  remarks: string[];
  /** What stands in place of an empty list of findings. */
  whenEmpty: string;
  trace?: Trace;
}

export function openReport(report: Report): OpenReport {
  const snapshot = replay(report);
  const { findings, notChecked } = listFindings(snapshot, {
    showSilenced: true,
    named: report.findings,
  });
  const { url, via } = report.scope;
  const sent = describeSent(report.scope);
  const lost = new Set(report.findings).size - findings.length;
  const unseen = unique(Object.values(report.gaps).map(({ reason }) => reason));
  const remarks = [
    `It holds the ${count(report.objects.length, "object")} that it needs. Anything else is unknown here, and is not counted.`,
    url !== undefined && sent !== "" && `The URL is traced with ${sent}.`,
    report.anonymised && "Host names and addresses have been replaced.",
    report.standIns !== undefined &&
      `The values that routes expect of ${listOf(unique(report.standIns.map(({ name }) => name)))} have been replaced.`,
    report.withheld.length > 0 &&
      `Findings of ${listOf(report.withheld)} rest on text that is left out, and are not shown.`,
    lost > 0 &&
      `${count(lost, "finding")} of the sender's cannot be shown by this version of ingress-doctor.`,
    unseen.length > 0 && "The sender could not see everything.",
  ];
  return {
    report,
    snapshot,
    findings,
    notChecked: groupNotChecked(notChecked, unseen),
    title: `Ingress Doctor report: ${subjectOf(report)}`,
    origin: `Taken from ${report.cluster} on ${report.takenAt.slice(0, 10)} at ${report.takenAt.slice(11, 16)} UTC.`,
    whenEmpty:
      report.withheld.length > 0 || lost > 0
        ? "The sender had findings that cannot be shown here."
        : "No findings.",
    remarks: remarks.filter((remark) => remark !== false),
    trace: url
      ? diagnoseRequest(snapshot, requestOf({ ...report.scope, url }), [], via).trace
      : undefined,
  };
}

/** Without commands or text to copy: made from redacted objects, they would drop what was left out. */
export function previewInReport(snapshot: Snapshot, fix: string): Preview {
  const message = "This is a frozen report. Apply the fix from the dashboard or the command line.";
  const preview = previewLocally(snapshot, { fix }, { cause: "files", message });
  return {
    ...preview,
    commands: [],
    owners: preview.owners.map(({ object, managers }) => ({ object, managers })),
  };
}
