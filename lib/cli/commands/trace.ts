import { curlCommand, parseHeaders, parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { findingsOn } from "@/lib/server/views/trace";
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
  await withSource(flags, {}, ({ snapshot }) => {
    const traces = requests.map((request) => ({
      ...trace(snapshot, request, { explain: true, follow: true }),
      curl: curlCommand(request),
    }));
    if (flags.output === "json") return printJson(traces);
    const lines = traces.flatMap((answer) => [
      ...traceLines(answer, findingsOn(snapshot, answer, flags.ignore)),
      styled("dim", `  ${answer.curl}`),
      "",
    ]);
    print(lines.slice(0, -1));
  });
  return EXIT.fine;
}
