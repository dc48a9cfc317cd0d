import type { ProbeExplanation } from "@/lib/probe/explain";
import { curlCommand, requestOf } from "@/lib/routing/request";
import { UserError } from "@/lib/shared/errors";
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

export async function run(flags: TraceFlags, urls: string[]): Promise<ExitStatus> {
  const { header: headers, method, via, ignore } = flags;
  const requests = urls.map((url) => requestOf({ url, method, headers }));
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
    for (const answer of await tracesIn(source, requests, { ignore, via, symptom })) {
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
