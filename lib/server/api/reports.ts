import * as z from "zod/mini";
import { captureReport, type CaptureOptions } from "@/lib/report/capture";
import { scopeShape, type Report } from "@/lib/report/format";
import { FILE_FORMATS, renderReport, type FileFormat } from "@/lib/report/render";
import { packForLink } from "@/lib/report/stored";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { SourceStatus } from "@/lib/sources/types";
import { packed } from "../http/packed-json";
import { defineJob, isLargeCluster } from "../jobs/job";

export const reportRequest = z.object({
  ...scopeShape,
  anonymise: z.optional(z.boolean()),
  format: z.optional(z.enum(["link", ...FILE_FORMATS])),
});

interface ReportInput extends CaptureOptions {
  cluster: string;
  status: SourceStatus;
}

function capture(snapshot: Snapshot, { cluster, status, ...options }: ReportInput): Report {
  return captureReport(snapshot, { name: cluster, status: () => status }, options);
}

/** Whatever its scope, a report first reads what every route matches on. */
const isHeavy = isLargeCluster;

export const reportLinkJob = defineJob({
  name: "report-link",
  run: (snapshot, input: ReportInput) => packForLink(capture(snapshot, input)),
  isHeavy,
  onePass: true,
});

export const reportFileJob = defineJob({
  name: "report-file",
  run: async (snapshot, { format, ...input }: ReportInput & { format: FileFormat }) =>
    packed({ text: await renderReport(capture(snapshot, input), format) }),
  isHeavy,
  onePass: true,
});
