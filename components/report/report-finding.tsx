"use client";

import { useMemo, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { FindingDetail } from "@/components/views/finding-detail";
import { PreviewDetail } from "@/components/views/preview";
import { useRelatedPage } from "@/components/views/related-objects";
import { previewInReport } from "@/lib/report/open";
import { findingView } from "@/lib/server/views/finding";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { attempt } from "./attempt";

export function ReportFinding({ snapshot, id }: { snapshot: Snapshot; id: string }): ReactNode {
  const [fix, setFix] = useState<{ id: string; title: string }>();
  const relatedPage = useRelatedPage();
  const { offset, limit } = relatedPage;
  const view = useMemo(
    () => attempt(() => findingView(snapshot, { id, offset, limit })),
    [snapshot, id, offset, limit],
  );
  const preview = useMemo(
    () => fix && attempt(() => previewInReport(snapshot, fix.id)),
    [snapshot, fix],
  );
  if (!view.value) return <Notice tone="error">{view.problem}</Notice>;
  return (
    <Card className="p-4">
      <FindingDetail
        view={view.value}
        relatedPage={relatedPage}
        renderFix={(offered) => (
          <Button aria-label={`Preview: ${offered.title}`} onClick={() => setFix(offered)}>
            Preview
          </Button>
        )}
      />
      <Dialog title={fix?.title ?? ""} open={fix !== undefined} onClose={() => setFix(undefined)}>
        {preview?.value ? (
          <PreviewDetail preview={preview.value} />
        ) : (
          <Notice tone="error">{preview?.problem}</Notice>
        )}
      </Dialog>
    </Card>
  );
}
