import { parseReport, type Report } from "@/lib/report/format";
import { openReport } from "@/lib/report/open";
import { UserError } from "@/lib/shared/errors";
import { frozenSource, type FileSource } from "@/lib/sources/files/source";
import type { TextFile } from "@/lib/sources/files/text-file";

export function openReportFile(file: TextFile, fileCount: number): FileSource & { report: Report } {
  if (fileCount > 1)
    throw new UserError(
      "bad-request",
      `${file.name} is a report, which cannot be read together with other files.`,
    );
  const report = parseReport(file.text);
  const { snapshot, origin, remarks } = openReport(report);
  return {
    ...frozenSource(snapshot),
    name: report.cluster,
    report,
    warnings: [`${file.name} is a frozen report. ${origin} ${remarks.join(" ")}`],
  };
}
