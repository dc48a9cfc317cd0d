import { PROGRESS_TYPE, type OnProgress, type ProgressLine } from "@/lib/shared/progress";
import { streamOf } from "./replies";

/** Also keeps a proxy from taking the request for dead. */
const LINE_EVERY_MS = 250;

/** A reply that comes before any progress is sent as it is. */
export async function withProgressLines(
  request: Request,
  answer: (onProgress?: OnProgress) => Promise<Response>,
): Promise<Response> {
  if (!request.headers.get("accept")?.includes(PROGRESS_TYPE)) return answer();
  let latest: ProgressLine | undefined;
  let response: Response | undefined;
  let wake = (): void => {};
  const reply = answer((progress) => (latest = { progress })).then((whole) => {
    response = whole;
    wake();
  });
  const pause = (): Promise<void> =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, LINE_EVERY_MS);
      wake = () => resolve(clearTimeout(timer));
    });
  const lineOf = (line: ProgressLine): Uint8Array => Buffer.from(`${JSON.stringify(line)}\n`);

  async function* lines(): AsyncGenerator<Uint8Array> {
    while (!response) {
      if (latest) yield lineOf(latest);
      if (!response) await pause();
    }
    yield lineOf({ status: response.status });
    yield* (response.body ?? []) as AsyncIterable<Uint8Array>;
  }

  do await Promise.race([reply, pause()]);
  while (!response && !latest);
  return response ?? streamOf(lines(), PROGRESS_TYPE);
}
