import { UserError } from "@/lib/shared/errors";
import { ALL_KINDS, KINDS, type Kind } from "@/lib/snapshot/kinds";
import type { ManifestFile } from "@/lib/sources/files/documents";
import type { ManifestSet } from "@/lib/sources/files/manifests";
import type { PassedOver } from "@/lib/sources/files/passed-over";
import type { FileSource } from "@/lib/sources/files/source";
import type { Source } from "@/lib/sources/types";
import { schedulerUrl } from "@/lib/sources/yunikorn";
import type { SourceFlags } from "./flags";
import { print, warn, withProgress } from "./terminal";
import { passedOverLines } from "./text/passed-over";
import { progressLine } from "./text/progress";

export interface Needs {
  /** Follow the cluster's changes, as verifying a repair must. */
  watch?: boolean;
  /** Compare the snapshot with changed copies, which is cheap only when reads are recorded. */
  overlays?: boolean;
  /** Kinds to read only as far as `ask` needs them. The command must look at none of them otherwise. */
  onDemand?: readonly Kind[];
  /** Takes the list of what was passed over, which otherwise goes to standard error. */
  onPassedOver?(passedOver: readonly PassedOver[]): void;
}

const REPORT_FILE = /^\s*\{[^]*?"kind":\s*"IngressDoctorReport"/;

export function checkSourceFlags({
  complete,
  exclude,
  filename,
  demo,
  context,
  kubeconfig,
}: SourceFlags): void {
  if ((filename ?? demo) && (context ?? kubeconfig))
    warn(
      `No cluster is read with ${filename ? "-f alone" : "--demo"}, so ${context ? "--context" : "--kubeconfig"} has no effect.`,
    );
  if (complete && !filename)
    throw new UserError("bad-request", "--complete describes files. Name them with -f.");
  if (exclude && !filename)
    throw new UserError("bad-request", "--exclude skips files. Name their folder with -f.");
}

/** Opens the source that the flags name, waits for its first load, and closes it afterwards. */
export async function withSource<T>(
  flags: SourceFlags,
  needs: Needs,
  use: (source: Source) => T | Promise<T>,
): Promise<T> {
  checkSourceFlags(flags);
  if (flags.filename) return use(await openFiles(flags, needs));
  return whenReady((await openCluster(flags, needs)).source, (source) => {
    const { namespace } = flags;
    // A typo would otherwise pass as healthy.
    if (namespace && source.snapshot.get("Namespace", undefined, namespace).state === "absent")
      warn(`Namespace ${namespace} does not exist in ${source.name}.`);
    return use(source);
  });
}

/** For `--on-cluster`: the cluster, and the files as a change to it. */
export async function withFilesOnCluster<T>(
  flags: SourceFlags,
  use: (source: Source, manifests: ManifestSet) => Promise<T>,
  needs: Pick<Needs, "onPassedOver"> = {},
): Promise<T> {
  if (!flags.filename)
    throw new UserError(
      "bad-request",
      "--on-cluster lays files over the cluster. Name them with -f.",
    );
  if (flags.complete)
    throw new UserError(
      "bad-request",
      "Give --complete or --on-cluster, not both: each says where the other objects are.",
    );
  const { requireManifests } = await import("@/lib/sources/files/source");
  const files = await loadFiles(flags);
  const { source, namespace } = await openCluster(flags, { overlays: true });
  try {
    const manifests = requireManifests(files, flags.namespace, namespace);
    manifests.warnings.forEach(warn);
    (needs.onPassedOver ?? listPassedOver)(manifests.passedOver);
    return await whenReady(source, () => use(source, manifests));
  } finally {
    source.close();
  }
}

async function loadFiles({
  filename = [],
  exclude,
  write,
}: SourceFlags & { write?: boolean }): Promise<ManifestFile[]> {
  const disk = await import("@/lib/sources/files/disk");
  return disk.loadFiles(filename, exclude, write ? Infinity : undefined);
}

export function listPassedOver(passedOver: readonly PassedOver[]): void {
  print(passedOverLines(passedOver), process.stderr);
}

export async function openFiles(flags: SourceFlags, needs: Needs): Promise<FileSource> {
  const { openManifests } = await import("@/lib/sources/files/source");
  const read = await loadFiles(flags);
  const report = read.find(({ text, discovered }) => !discovered && REPORT_FILE.test(text));
  const source = report
    ? (await import("./report-file")).openReportFile(report, read.length)
    : await openManifests(read, {
        namespace: flags.namespace,
        complete: flags.complete,
        tracking: needs.overlays ?? false,
        yunikornUrl: schedulerUrl(flags.yunikornUrl),
      });
  source.warnings.forEach(warn);
  (needs.onPassedOver ?? listPassedOver)(source.manifests?.passedOver ?? []);
  return source;
}

/** `namespace` is the context's own. */
export async function openCluster(
  flags: SourceFlags,
  needs: Needs,
): Promise<{ source: Source; namespace?: string }> {
  if (flags.demo) return { source: (await import("@/lib/server/sample")).openSample() };
  const { loadKubeconfig, openLiveSource } = await import("@/lib/sources/live");
  const context = loadKubeconfig(flags.kubeconfig)?.select(flags.context);
  if (!context) {
    throw new UserError(
      "bad-kubeconfig",
      "There is no kubeconfig. Name one with --kubeconfig or KUBECONFIG, read manifests with -f, or try --demo.",
    );
  }
  const watch = Boolean(needs.watch ?? needs.overlays);
  return {
    source: openLiveSource(context, {
      namespace: flags.namespace,
      watch,
      onDemand: needs.onDemand,
    }),
    namespace: context.namespace,
  };
}

/** A watching source waits for rights to be granted. A command cannot. */
function requireSight({ snapshot: { coverage } }: Source): void {
  const builtIn = ALL_KINDS.filter((kind) => !KINDS[kind].custom);
  if (builtIn.every((kind) => coverage[kind] && !coverage[kind].except?.length))
    throw new UserError("api-error", `Nothing could be read. ${coverage.Ingress?.reason}`);
}

async function whenReady<T>(source: Source, use: (source: Source) => T | Promise<T>): Promise<T> {
  try {
    await withProgress(source.ready(), () => progressLine(source));
    requireSight(source);
    return await use(source);
  } finally {
    source.close();
  }
}
