import { focusOn } from "@/lib/diagnosis/focus";
import { diagnoseTrace, type TraceDiagnosis } from "@/lib/diagnosis/on-path";
import { listFindings } from "@/lib/diagnosis/select";
import type { FindingFilter, FindingList } from "@/lib/diagnosis/types";
import { runningControllers } from "@/lib/routing/controllers";
import { trace } from "@/lib/routing/trace";
import type { Request } from "@/lib/routing/types";
import type { Focus, Snapshot } from "@/lib/snapshot/snapshot";
import type { Source } from "@/lib/sources/types";
import { allQueueConfigMaps, validateAllQueues } from "@/lib/sources/yunikorn";
import { explainSymptom } from "@/lib/symptoms/causes";
import type { Explanation, Symptom } from "@/lib/symptoms/types";
import { withProgress } from "./terminal";
import { progressLine } from "./text/progress";

// A controller's settings bear on every route. They are asked for first, or the first pass over
// the routes would have to be repeated.

/** Runs a question, and reads whatever it needs of a cluster that is read on demand. */
export async function ask<T>(
  source: Source,
  question: (snapshot: Snapshot) => T,
  focus?: Focus,
): Promise<T> {
  return source.answer
    ? withProgress(source.answer(question, focus), () => progressLine(source))
    : question(source.snapshot);
}

export async function findingsIn(
  source: Source,
  filter: FindingFilter,
  yunikornUrl?: string,
): Promise<FindingList> {
  const { namespace } = filter;
  await ask(source, (snapshot) => [
    runningControllers(snapshot),
    allQueueConfigMaps(snapshot, namespace),
  ]);
  const verdicts =
    source.type === "live" ? await validateAllQueues(source.snapshot, yunikornUrl, namespace) : [];
  return ask(
    source,
    (snapshot) =>
      listFindings(
        verdicts.length > 0 ? snapshot.overlay(verdicts) : snapshot,
        filter,
        source.locate,
      ),
    { namespace },
  );
}

export interface TraceAnswer extends TraceDiagnosis {
  request: Request;
  /** With a symptom. */
  explanation?: Explanation;
}

export async function tracesIn(
  source: Source,
  requests: readonly Request[],
  { ignore, via, symptom }: { ignore?: readonly string[]; via?: string; symptom?: Symptom },
): Promise<TraceAnswer[]> {
  await ask(source, runningControllers);
  const traced = await ask(source, (snapshot) =>
    requests.map((request) => ({
      request,
      answer: trace(snapshot, request, { explain: true, follow: true, via }),
    })),
  );
  return ask(
    source,
    (snapshot) =>
      traced.map(({ request, answer }) => {
        const diagnosis = diagnoseTrace(snapshot, answer, ignore);
        const explanation =
          symptom && explainSymptom(snapshot, request, diagnosis.trace, symptom, ignore);
        return { ...diagnosis, request, explanation };
      }),
    focusOn(
      source.snapshot,
      traced.map(({ answer }) => answer),
    ),
  );
}
