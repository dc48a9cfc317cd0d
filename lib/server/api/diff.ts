import * as z from "zod/mini";
import { diffChange, parseDeletion, type DiffResult } from "@/lib/admission/diff";
import { STALE } from "@/lib/admission/validate";
import { UserError } from "@/lib/shared/errors";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { requireManifests } from "@/lib/sources/files/source";
import { packed } from "../http/packed-json";
import { defineJob, isLongText } from "../jobs/job";

export const diffRequest = z.object({
  manifests: z.optional(z.string()),
  delete: z.optional(z.array(z.string()).check(z.maxLength(1000))),
  urls: z.optional(z.string()),
  namespace: z.optional(z.string()),
});

type DiffInput = z.infer<typeof diffRequest> & { isStale: boolean };

export const diffJob = defineJob({
  name: "diff",
  run: async (snapshot, input: DiffInput) => packed(await diffOn(snapshot, input)),
  isHeavy: (_, { manifests, urls }) => isLongText(manifests) || isLongText(urls),
  onePass: true,
});

async function diffOn(
  snapshot: Snapshot,
  { manifests: text, delete: deleted = [], urls, namespace, isStale }: DiffInput,
): Promise<DiffResult> {
  if (text === undefined && deleted.length === 0)
    throw new UserError("bad-request", 'Give the change in "manifests", "delete" or both.');
  const manifests =
    text === undefined
      ? undefined
      : requireManifests([{ name: "manifests", text: text.replace(/^\uFEFF/, "") }], namespace);
  const result = await diffChange({
    base: snapshot,
    manifests,
    deletions: deleted.map((each) => parseDeletion(each, namespace)),
    urls: urls ? [urls] : undefined,
  });
  const stale = isStale ? [STALE] : [];
  return { ...result, warnings: [...stale, ...(manifests?.warnings ?? []), ...result.warnings] };
}
