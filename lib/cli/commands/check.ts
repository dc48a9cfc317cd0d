import { SEVERITIES, type Severity } from "@/lib/checks/types";
import { isHarmful } from "@/lib/diagnosis/diff";
import { countSeverities } from "@/lib/diagnosis/select";
import type { FindingList } from "@/lib/diagnosis/types";
import type { PassedOver } from "@/lib/sources/files/passed-over";
import { NEEDED_NEARBY, SELDOM_NEEDED } from "@/lib/sources/on-demand";
import { schedulerUrl } from "@/lib/sources/yunikorn";
import { commandLine, EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { findingsIn } from "../questions";
import { listPassedOver, withFilesOnCluster, withSource, type Needs } from "../sources";
import { print, printJson, styled, type Line } from "../terminal";
import { differenceLines } from "../text/differences";
import { findingLines, headline, notCheckedLines, tally } from "../text/findings";
import { section } from "../text/layout";
import { passedOverLines } from "../text/passed-over";
import { routeChangeLines } from "../text/traces";

interface CheckFlags extends OutputFlags<"text" | "json" | "sarif"> {
  failOn: Severity | "never";
  onCluster?: boolean;
  onlyNew?: boolean;
  showSilenced?: boolean;
}

interface Checked {
  list: FindingList;
  /** A change stops a working URL or loses access, which counts as an error. */
  doesHarm?: boolean;
  lines(): Line[];
}

export async function run(flags: CheckFlags): Promise<ExitStatus> {
  let passedOver: readonly PassedOver[] = [];
  const needs: Needs = { onPassedOver: (found) => (passedOver = found) };
  const { list, lines, doesHarm } = await (flags.onCluster ? checkChange : checkSource)(
    flags,
    needs,
  );
  if (flags.output !== "text") listPassedOver(passedOver);
  if (flags.output === "json") printJson({ ...list, ...(passedOver.length > 0 && { passedOver }) });
  else if (flags.output === "sarif") printJson((await import("../sarif")).toSarif(list));
  else
    print([
      ...lines(),
      ...notCheckedLines(list.notChecked),
      ...passedOverLines(passedOver),
      tally(list, passedOver.filter(({ type }) => type !== "other").length),
      ...(doesHarm
        ? [styled("red", "This change stops a working URL or loses an access restriction.")]
        : []),
      ...nextStep(list, flags),
    ]);

  const failing =
    flags.failOn === "never" ? [] : SEVERITIES.slice(0, SEVERITIES.indexOf(flags.failOn) + 1);
  return (doesHarm && failing.includes("error")) ||
    list.findings.some(({ severity, silenced }) => !silenced && failing.includes(severity))
    ? EXIT.found
    : EXIT.fine;
}

function checkSource(flags: CheckFlags, needs: Needs): Promise<Checked> {
  const yunikornUrl = schedulerUrl(flags.yunikornUrl);
  const onDemand = flags.namespace ? NEEDED_NEARBY : SELDOM_NEEDED;
  return withSource(flags, { ...needs, onDemand }, async (source) => {
    const list = await findingsIn(source, flags, yunikornUrl);
    return { list, lines: () => list.findings.flatMap(findingLines) };
  });
}

async function checkChange(flags: CheckFlags, needs: Needs): Promise<Checked> {
  const { review } = await import("@/lib/admission/review");
  const { withCausingFiles } = await import("@/lib/admission/blame");
  const yunikornUrl = schedulerUrl(flags.yunikornUrl);
  return withFilesOnCluster(
    flags,
    async ({ snapshot }, manifests) => {
      const options = { ...flags, yunikornUrl, showSilenced: true, locate: manifests.locate };
      const { after: _after, ...result } = await review(snapshot, manifests, options);
      const all = result.findings.filter(({ introduced }) => introduced || !flags.onlyNew);
      const active = all.filter(({ silenced }) => !silenced);
      const shown = flags.showSilenced ? all : active;
      const findings =
        flags.output === "sarif" ? await withCausingFiles(snapshot, manifests, shown) : shown;
      const counts = countSeverities(active);

      const group = (title: string, isNew: boolean): Line[] =>
        section(
          title,
          findings
            .filter(({ introduced }) => introduced === isNew)
            .flatMap(findingLines)
            .slice(0, -1),
        );
      return {
        list: { version: 1, ...result, findings, counts, silenced: all.length - active.length },
        doesHarm: result.differences.some(isHarmful),
        lines: () => [
          ...group("Introduced by this change", true),
          ...group("Already in the cluster", false),
          ...section("Resolved by this change", result.resolves.map(headline)),
          ...section("Routes that change", routeChangeLines(result.routeChanges)),
          ...differenceLines(result),
        ],
      };
    },
    needs,
  );
}

function nextStep({ findings }: FindingList, flags: CheckFlags): Line[] {
  const [fix] = findings.flatMap(({ fixes }) => fixes);
  return fix
    ? [styled("dim", `Preview a fix: ${commandLine(["fix", fix.id, "--dry-run"], flags)}`)]
    : [];
}
