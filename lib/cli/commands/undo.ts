import { repairContext } from "@/lib/repair/context";
import { previewUndo, undoRepair } from "@/lib/repair/undo";
import { EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { approved, orRefused, printPreview, printWhenSettled } from "../repairing";
import { withSource } from "../sources";
import { canAsk } from "../terminal";

export function run(
  flags: OutputFlags & { dryRun?: boolean; yes?: boolean },
  [id = ""]: string[],
): Promise<ExitStatus> {
  return withSource(flags, { watch: true }, (source) =>
    orRefused(async () => {
      const context = repairContext(source);
      const preview = await previewUndo(context, id);
      if (flags.dryRun) {
        printPreview(preview, flags);
        return EXIT.fine;
      }
      const question = canAsk() && !flags.yes ? `Undo this in ${source.name}?` : undefined;
      if (!(await approved(preview, flags, question))) return EXIT.refused;

      const started = await undoRepair(context, id, { digest: preview.digest });
      const { state, undo } = await printWhenSettled(context, started, flags);
      return state === "undone" && undo?.state !== "reverted" ? EXIT.fine : EXIT.refused;
    }),
  );
}
