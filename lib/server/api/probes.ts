import * as z from "zod/mini";
import { diagnosePaste } from "@/lib/diagnosis/pasted-request";
import { explainByProbe, type ProbeExplanation } from "@/lib/probe/explain";
import { probeFacts, type ProbeFact } from "@/lib/probe/facts";
import type { Trace } from "@/lib/routing/types";
import { UserError } from "@/lib/shared/errors";
import type { ClusterAccess } from "../cluster-access";
import type { Runtime } from "../runtime";

export const probeRequest = z.object({
  url: z.string(),
  method: z.optional(z.string()),
  headers: z.optional(z.array(z.string())),
  via: z.optional(z.string()),
  direct: z.optional(z.boolean()),
});

export type ProbedTrace = Trace & ProbeExplanation & { facts: ProbeFact[] };

export async function probedTrace(
  { admitProbe }: Runtime,
  { source, snapshot, options, user = "" }: ClusterAccess,
  { via, direct, ...written }: z.infer<typeof probeRequest>,
  signal: AbortSignal,
): Promise<ProbedTrace> {
  if (!options.probes)
    throw new UserError(
      "forbidden",
      "Probes are off on this dashboard. Its admin can start it with --allow-probes.",
    );
  const { ignore, team: confined } = options;
  const { request, trace } = diagnosePaste(snapshot, { ...written, via }, ignore);
  admitProbe?.(user);
  const explained = await explainByProbe({ type: source.type, snapshot }, request, trace, {
    direct: direct || via !== undefined,
    confined,
    signal,
    ignore,
  });
  return { ...trace, ...explained, facts: probeFacts(trace, explained.probe) };
}
