import { curlCommand, parseHeaders, parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { withSource } from "../sources";
import { print, printJson, styled } from "../terminal";
import { traceLines } from "../text/traces";

export async function run(
  flags: OutputFlags & { header?: string[] },
  urls: string[],
): Promise<ExitStatus> {
  const headers = parseHeaders(flags.header ?? []);
  const requests = urls.map((url) => parseRequest(url, headers));
  const traces = await withSource(flags, {}, ({ snapshot }) =>
    requests.map((request) => ({
      ...trace(snapshot, request, { explain: true, follow: true }),
      curl: curlCommand(request),
    })),
  );
  if (flags.output === "json") printJson(traces);
  else
    print(
      traces
        .flatMap((answer) => [...traceLines(answer), styled("dim", `  ${answer.curl}`), ""])
        .slice(0, -1),
    );
  return EXIT.fine;
}
