import { withSchemeChosen } from "@/lib/diagnosis/pasted-request";
import type { ProbeExplanation } from "@/lib/probe/explain";
import { withPasteRead } from "@/lib/routing/paste";
import { curlCommand, requestsOf, type WrittenRequest } from "@/lib/routing/request";
import { UserError } from "@/lib/shared/errors";
import { shellCommand } from "@/lib/shared/text";
import { NEEDED_NEARBY } from "@/lib/sources/on-demand";
import { parseSymptom } from "@/lib/symptoms/parse";
import { EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { tracesIn } from "../questions";
import { withSource } from "../sources";
import { print, printJson, styled } from "../terminal";
import { explanationLines } from "../text/causes";
import { indented } from "../text/layout";
import { probeLines } from "../text/probes";
import { traceLines } from "../text/traces";

interface TraceFlags extends OutputFlags {
  header?: string[];
  method?: string;
  via?: string;
  saw?: string;
  probe?: boolean;
  direct?: boolean;
  probeTimeout?: string;
}

const MOST_PROBE_SECONDS = 120;

function probeSeconds({ probe, direct, probeTimeout }: TraceFlags): number | undefined {
  if (!probe && (direct || probeTimeout !== undefined))
    throw new UserError(
      "bad-request",
      "--direct and --probe-timeout describe a probe. Add --probe.",
    );
  if (probeTimeout === undefined) return undefined;
  const seconds = /^\d+$/.test(probeTimeout) ? Number(probeTimeout) : 0;
  if (seconds >= 1 && seconds <= MOST_PROBE_SECONDS) return seconds;
  throw new UserError(
    "bad-request",
    `--probe-timeout must be from 1 to ${MOST_PROBE_SECONDS} seconds.`,
  );
}

/** A curl command that is pasted without quotes arrives as words, and its -H options as ours. */
function writtenIn(words: string[], { header: headers, method }: TraceFlags): WrittenRequest[] {
  if (words[0] !== "curl" || words.length === 1)
    return words.map((url) => withPasteRead({ url, method, headers }));
  const url = shellCommand([...words, ...(headers ?? []).flatMap((line) => ["-H", line])]);
  return [withPasteRead({ url, method })];
}

export async function run(flags: TraceFlags, words: string[]): Promise<ExitStatus> {
  const { via, ignore } = flags;
  const written = writtenIn(words, flags);
  const requestsByUrl = written.map(requestsOf);
  const urls = written.map(({ url }) => url);
  const symptom = flags.saw === undefined ? undefined : parseSymptom(flags.saw, urls);
  const options = {
    seconds: probeSeconds(flags),
    direct: flags.direct || via !== undefined,
    ignore,
  };

  // A probe looks its addresses up between requests, where nothing can be read on demand.
  const onDemand = flags.probe ? undefined : NEEDED_NEARBY;
  await withSource(flags, { onDemand }, async (source) => {
    const traces = [];
    const answers = await tracesIn(source, requestsByUrl.flat(), { ignore, via, symptom });
    for (const requests of requestsByUrl) {
      const answer = withSchemeChosen(answers.splice(0, requests.length));
      const { request, trace, findings } = answer;
      const probed =
        flags.probe &&
        (await (
          await import("@/lib/probe/explain")
        ).explainByProbe(source, request, trace, options));
      // What the user says that they saw comes before what one probe happens to meet.
      const explanation: Partial<ProbeExplanation> = { ...probed, ...answer.explanation };
      traces.push({
        trace,
        findings,
        explanation,
        curl: curlCommand(request, via && trace.address),
      });
    }
    if (flags.output === "json")
      return printJson(
        traces.map(({ trace, explanation, curl }) => ({ ...trace, ...explanation, curl })),
      );
    const lines = traces.flatMap(
      ({ trace, findings, explanation: { probe, saw, causes = [] }, curl }) => [
        ...traceLines(trace, findings),
        ...indented(probe ? probeLines(trace, probe) : []),
        ...indented(saw && (symptom || causes.length > 0) ? explanationLines({ saw, causes }) : []),
        styled("dim", `  ${curl}`),
        "",
      ],
    );
    print(lines.slice(0, -1));
  });
  return EXIT.fine;
}
