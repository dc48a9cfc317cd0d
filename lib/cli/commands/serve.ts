import { fileURLToPath } from "node:url";
import type { ServeOptions } from "@/lib/server/options";
import { serve } from "@/lib/server/serve";
import { schedulerUrl } from "@/lib/sources/yunikorn";
import { EXIT, type ExitStatus, type SourceFlags } from "../flags";
import { checkSourceFlags, openFiles } from "../sources";

export async function run(
  flags: SourceFlags & Omit<ServeOptions, "webDir" | "source">,
): Promise<ExitStatus> {
  checkSourceFlags(flags);
  await serve({
    ...flags,
    yunikornUrl: schedulerUrl(flags.yunikornUrl),
    source: flags.filename && (await openFiles(flags, { overlays: true })),
    // Every chunk of the bundle is in dist/cli.
    webDir: fileURLToPath(new URL("../web", import.meta.url)),
  });
  return EXIT.fine;
}
