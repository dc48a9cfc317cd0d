import { findFix } from "@/lib/diagnosis/diagnose";
import { NOT_COMPARED } from "@/lib/diagnosis/diff";
import { isUserError } from "@/lib/shared/errors";
import { count } from "@/lib/shared/text";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { editManifests } from "@/lib/sources/files/edit";
import { readManifests, type ManifestSet } from "@/lib/sources/files/manifests";
import type { Place, TextFile } from "@/lib/sources/files/text-file";
import { knownClashes } from "./hidden-clashes";
import { review, type ReviewOptions } from "./review";
import type { EditableFix, Validation } from "./types";

/** Larger texts would stall the server for everyone; `check -f` takes them. */
export const MAX_VALIDATE_BYTES = 5 * 1024 * 1024;

/** Each fix carries the whole edited text, so their total is bounded. */
const MAX_EDITED_CHARACTERS = 8 * 1024 * 1024;

export const STALE =
  "The cluster is not answering, so this was checked against data that may be out of date.";

export interface ValidateOptions extends Pick<ReviewOptions, "yunikornUrl" | "ignore"> {
  /** For objects that name none. */
  defaultNamespace?: string;
  isStale?: boolean;
}

export async function validate(
  snapshot: Snapshot,
  text: string,
  options: ValidateOptions = {},
): Promise<Validation> {
  const file = { name: "manifests", text: text.replace(/^\uFEFF/, "") };
  let manifests: ManifestSet;
  try {
    manifests = readManifests([file], options.defaultNamespace);
  } catch (error) {
    if (!isUserError(error)) throw error;
    const errorLine = (error.extra.source as Place | undefined)?.line;
    const nothing = {
      findings: [],
      routeChanges: [],
      ...NOT_COMPARED,
      resolves: [],
      notChecked: [],
      warnings: [],
      objects: 0,
    };
    return { allowed: false, error: byLine(error.message), errorLine, ...nothing };
  }

  const { after, findings, ...rest } = await review(snapshot, manifests, {
    ...options,
    locate: manifests.locate,
  });
  const errors = findings.filter(({ introduced, severity }) => introduced && severity === "error");
  let editsLeft = MAX_EDITED_CHARACTERS / Math.max(file.text.length, 1);
  const editable = (fix: EditableFix): EditableFix =>
    editsLeft-- >= 1
      ? { ...fix, ...editFor(after, manifests, file, fix.id) }
      : {
          ...fix,
          notEditable:
            "The text has too many fixes to prepare at once. Make the earlier ones first.",
        };
  return {
    allowed: errors.length === 0,
    error: errors[0]
      ? `This change introduces ${count(errors.length, "error")}: ${errors[0].summary}`
      : null,
    findings: findings.map((finding) => ({ ...finding, fixes: finding.fixes.map(editable) })),
    ...rest,
    warnings: [
      ...(options.isStale ? [STALE] : []),
      ...manifests.warnings.map(byLine),
      ...knownClashes(snapshot, manifests.objects),
      ...manifests.passedOver.map(({ reason }) => `Not rendered, so not checked: ${reason}.`),
    ],
    objects: manifests.objects.length,
  };
}

function editFor(
  snapshot: Snapshot,
  manifests: ManifestSet,
  file: TextFile,
  id: string,
): Pick<EditableFix, "edited" | "notEditable"> {
  try {
    const changes = findFix(snapshot, id)?.fix.changes ?? [];
    return { edited: editManifests(manifests, changes, { fallback: file })[0]?.text };
  } catch (error) {
    if (isUserError(error)) return { notEditable: byLine(error.message) };
    throw error;
  }
}

/** Pasted text has no file name. */
function byLine(message: string): string {
  return message.replace(/^manifests:(?=\d)/, "Line ").replace(/ at manifests:(?=\d)/, " at line ");
}
