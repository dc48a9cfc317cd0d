import { captureReport, type CaptureOptions } from "@/lib/report/capture";
import type { Report } from "@/lib/report/format";
import { storedIdIn } from "@/lib/report/link";
import { openReport } from "@/lib/report/open";
import { whatRemains } from "@/lib/report/remains";
import { renderReport, type FileFormat } from "@/lib/report/render";
import { packForLink, revoke, shareLink } from "@/lib/report/stored";
import { UserError } from "@/lib/shared/errors";
import { openStateStore } from "@/lib/store/open";
import { EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { withSource } from "../sources";
import { note, print, printJson } from "../terminal";

interface ReportFlags
  extends OutputFlags<"link" | FileFormat>, Omit<CaptureOptions, "ignore" | "headers"> {
  header?: string[];
  baseUrl: string;
  revoke?: string;
}

export async function run(flags: ReportFlags): Promise<ExitStatus> {
  if (flags.revoke !== undefined) {
    await revoke(openStateStore(), storedIdIn(flags.revoke.split("#")[1] ?? "") ?? flags.revoke);
    note("Revoked. Its link no longer opens.");
    return EXIT.fine;
  }
  if (!/^https?:\/\/[^?#@\s]+$/.test(flags.baseUrl))
    throw new UserError(
      "bad-request",
      "--base-url must be a dashboard's address, such as https://doctor.example.com.",
    );

  const stray = (["header", "method", "via"] as const).find((name) => flags[name] !== undefined);
  if (stray && flags.url === undefined)
    throw new UserError("bad-request", `--${stray} goes with --url.`);

  const asksForAnother = flags.finding ?? flags.url ?? flags.namespace ?? flags.anonymise;
  // A saved report that is only being converted keeps its own scope and time.
  const report = await withSource(flags, {}, (source) =>
    "report" in source && !asksForAnother
      ? (source.report as Report)
      : captureReport(source.snapshot, source, { ...flags, headers: flags.header }),
  );
  if (process.stderr.isTTY || report.withheld.length > 0) openReport(report).remarks.forEach(note);
  if (flags.anonymise)
    [
      "Host names and addresses are replaced. Still readable:",
      ...whatRemains(report).map((line) => `- ${line}`),
    ].forEach((line) => note(line));
  if (flags.output === "json") printJson(report);
  else if (flags.output !== "link") process.stdout.write(await renderReport(report, flags.output));
  else {
    const { link, stored } = await shareLink(packForLink(report), {
      baseUrl: flags.baseUrl,
      store: openStateStore(),
    });
    print([link]);
    if (stored) {
      note(
        `This report is too large for a link, so it is stored here until ${stored.expiresAt}, and opens only in a dashboard on this machine. For others, use -o html.`,
      );
      note(`To revoke it: ingress-doctor report --revoke ${stored.id}`);
    }
  }
  return EXIT.fine;
}
