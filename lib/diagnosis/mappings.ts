import type { Rule } from "@/lib/route-kinds/types";
import { requestMatching } from "@/lib/routing/example-matches";
import { exampleUrls, type ExampleUrl } from "@/lib/routing/examples";
import { describeAnswer } from "@/lib/routing/trace";
import { isBroken } from "@/lib/routing/trace/broken";
import type { Mapping, Request, Trace } from "@/lib/routing/types";
import { qualifiedName } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { diagnoseRequest } from "./on-path";

/** What the trace says of a rule's example URLs, each in one line. */
export function mappingsOf(
  snapshot: Snapshot,
  rule: Rule,
  ignore: readonly string[] = [],
  examples: readonly ExampleUrl[] = exampleUrls(snapshot, rule),
): Mapping[] {
  return examples.map(({ kind, url }) => {
    const request = requestMatching(rule, url);
    const { trace } = diagnoseRequest(snapshot, request, ignore);
    return {
      kind,
      trace: { url, outcome: trace.outcome },
      isBroken: isBroken(trace),
      ...resultOf(rule, request, trace),
    };
  });
}

function resultOf(
  { backends }: Rule,
  { fragment }: Request,
  trace: Trace,
): Pick<Mapping, "result" | "note"> {
  const { outcome, status, service, upstream = "" } = trace;
  if (outcome !== "proxy")
    return { result: outcome === "redirect" || !status ? describeAnswer(trace) : String(status) };
  if (fragment !== undefined)
    return {
      result: `${upstream}#${fragment}`,
      note: `The fragment stays in the browser; the backend receives ${upstream}.`,
    };
  const isOwn = backends.some((each) => each.service && qualifiedName(each.service) === service);
  return { result: upstream, note: isOwn || !service ? undefined : `Goes to ${service}.` };
}
