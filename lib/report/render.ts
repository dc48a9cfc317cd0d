import type { Report } from "./format";
import { loadViewer, toHtml } from "./html";
import { toMarkdown } from "./markdown";
import { openReport } from "./open";

export const FILE_FORMATS = ["html", "json", "markdown"] as const;

export type FileFormat = (typeof FILE_FORMATS)[number];

/** Every form is made from the report alone, so none can say more than the report holds. */
export async function renderReport(report: Report, format: FileFormat): Promise<string> {
  if (format === "json") return `${JSON.stringify(report, null, 2)}\n`;
  return format === "html"
    ? toHtml(openReport(report), await loadViewer())
    : toMarkdown(openReport(report));
}
