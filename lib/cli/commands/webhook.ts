import { diagnosed, openEngine } from "@/lib/server/jobs/engine";
import { jsonLog } from "@/lib/server/log";
import type { JobOptions } from "@/lib/server/options";
import { startWebhook, type WebhookOptions } from "@/lib/server/webhook";
import { messageOf } from "@/lib/shared/errors";
import { schedulerUrl } from "@/lib/sources/yunikorn";
import { EXIT, type ExitStatus, type SourceFlags } from "../flags";
import { checkSourceFlags, openCluster, openFiles } from "../sources";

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
  try {
    // It listens before the cache is loaded, and admits with a warning until then.
    const webhook = await startWebhook(source, { ...flags, yunikornUrl, log, engine });
    log.info(
      `Listening on https://${flags.host}:${webhook.port}/admit, ${flags.enforce ? "enforcing" : "warning only"}.`,
    );

    let reported = "";
    const report = (): void => {
      const { connection, problem } = source.status();
      const state = `The cache is ${connection}. ${problem?.message ?? ""}`.trim();
      if (state === reported) return;
      log[problem ? "error" : "info"]((reported = state));
      // The first diagnosis is the slow one, and no review should have to wait for it.
      if (connection === "live")
        diagnosed(engine, { snapshot: source.snapshot }).catch((error: unknown) =>
          log.error(`Diagnosis failed: ${messageOf(error)}`),
        );
    };
    source.subscribe(report);
    source.ready().then(report, report);

    await new Promise((resolve) =>
      ["SIGINT", "SIGTERM"].forEach((signal) => process.once(signal, resolve)),
    );
    await webhook.close();
    return EXIT.fine;
  } finally {
    source.close();
    await engine.queue.close();
  }
}
