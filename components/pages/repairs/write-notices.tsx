import type { ReactNode } from "react";
import type { ApiError } from "@/components/data/api";
import { Notice, Warnings } from "@/components/ui/notice";
import type { Preview } from "@/lib/repair/types";
import { unique } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";

export function WillBeReverted({ preview: { owners } }: { preview: Preview }): ReactNode {
  const managers = owners
    .flatMap((owner) => owner.managers)
    .filter(({ reverts }) => reverts === "soon");
  if (managers.length === 0) return null;
  return (
    <Notice tone="warning">
      Expect {listOf(unique(managers.map(({ name }) => name)))} to revert this. The lasting change
      is under Owner, above.
    </Notice>
  );
}

export function WriteFailure({ error }: { error: ApiError }): ReactNode {
  if (error.body.preview)
    return (
      <Notice tone="error" title="The cluster changed since the preview">
        Nothing was written. The preview above is new: read it, then try again.
      </Notice>
    );
  if (error.status === 0)
    return (
      <Notice tone="error" title="No reply came">
        The change may or may not have been made. Look in History before you try again.
      </Notice>
    );
  return (
    <Notice tone="error" title="This did not go through">
      {error.message}
    </Notice>
  );
}

/** For an undo that finds every write taken back. */
export function NothingToUndo({ preview }: { preview: Preview }): ReactNode {
  return (
    <>
      <Notice tone="neutral" title="There is nothing to undo">
        Someone or something else has already put the earlier values back, so an undo would write
        nothing. If the fault is back with them, fix it again from its finding.
      </Notice>
      <Warnings warnings={preview.warnings} />
    </>
  );
}
