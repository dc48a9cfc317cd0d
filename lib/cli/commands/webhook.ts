import { prepareForReviews } from "@/lib/server/api/reviews";
import { openEngine } from "@/lib/server/jobs/engine";
import { jsonLog } from "@/lib/server/log";
import type { JobOptions } from "@/lib/server/options";
import { startWebhook, type WebhookOptions } from "@/lib/server/webhook";
import { messageOf } from "@/lib/shared/errors";
import { schedulerUrl } from "@/lib/sources/yunikorn";
import { EXIT, type ExitStatus, type SourceFlags } from "../flags";
import { checkSourceFlags, openCluster, openFiles } from "../sources";

/** Keeps the job process up to date, and starts it again after a review that had to be stopped. */
const PREPARE_EVERY_MS = 60_000;

export async function run(
  flags: SourceFlags & JobOptions & Omit<WebhookOptions, "log" | "engine">,
): Promise<ExitStatus> {
  checkSourceFlags(flags);
  const log = jsonLog(process.stderr, "message");
  const yunikornUrl = schedulerUrl(flags.yunikornUrl);
  const source = flags.filename
    ? await openFiles(flags, { overlays: true })
    : (await openCluster(flags, { watch: true })).source;
  const engine = openEngine(flags);
  const stopping = new AbortController();
  try {
    // It listens before the cache is loaded, and admits with a warning until then.
    const webhook = await startWebhook(source, { ...flags, yunikornUrl, log, engine });
    log.info(
      `Listening on https://${flags.host}:${webhook.port}/admit, ${flags.enforce ? "enforcing" : "warning only"}.`,
    );

    const prepare = (): void => {
      if (source.status().connection !== "live") return;
      prepareForReviews(engine, source.snapshot, stopping.signal).catch((error: unknown) => {
        if (!stopping.signal.aborted) log.error(`Diagnosis failed: ${messageOf(error)}`);
      });
    };
    setInterval(prepare, PREPARE_EVERY_MS).unref();

    let reported = "";
    const report = (): void => {
      const { connection, problem } = source.status();
      const state = `The cache is ${connection}. ${problem?.message ?? ""}`.trim();
      if (state === reported) return;
      log[problem ? "error" : "info"]((reported = state));
      prepare();
    };
    source.subscribe(report);
    source.ready().then(report, report);

    await new Promise((resolve) =>
      ["SIGINT", "SIGTERM"].forEach((signal) => process.once(signal, resolve)),
    );
    await webhook.close();
    return EXIT.fine;
  } finally {
    stopping.abort();
    source.close();
    await engine.queue.close();
  }
}
