"use client";

import { CircleDashed, Eye } from "lucide-react";
import type { ReactNode } from "react";
import { useCluster, useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { ShareButton } from "@/components/report/share-button";
import { Anchor, useHref } from "@/components/shell/links";
import { Panel } from "@/components/shell/split";
import { Button, buttonClass } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { FindingDetail } from "@/components/views/finding-detail";
import { useRelatedPage } from "@/components/views/related-objects";
import type { FindingView } from "@/lib/server/views/finding";
import { FindingRepair, stillStands, useRepairOf } from "../repairs/finding-repair";

interface Props {
  id: string;
  onPreview: (fix: string) => void;
  onClose: () => void;
}

export function FindingPanel({ id, onPreview, onClose }: Props): ReactNode {
  const { name } = useCluster();
  const href = useHref();
  const relatedPage = useRelatedPage();
  const { offset, limit } = relatedPage;
  const query = useView<{ found?: FindingView }>(
    "/views/finding",
    { id, offset, limit },
    { keepPrevious: true },
  );
  const isGone = query.data !== undefined && !query.data.found;
  const repair = useRepairOf(id, !isGone);
  return (
    <Panel
      title="Finding"
      onClose={onClose}
      actions={query.data?.found && <ShareButton cluster={name} scope={{ finding: id }} />}
    >
      {repair && <FindingRepair repair={repair} />}
      <WhenLoaded query={query}>
        {({ found }) =>
          found ? (
            <FindingDetail
              view={found}
              relatedPage={relatedPage}
              made={repair && stillStands(repair) ? repair : undefined}
              renderFix={(fix) => (
                <Button
                  tone={fix.safe ? "primary" : "plain"}
                  icon={Eye}
                  aria-label={`Preview: ${fix.title}`}
                  onClick={() => onPreview(fix.id)}
                >
                  Preview
                </Button>
              )}
            />
          ) : (
            <Empty
              icon={CircleDashed}
              title="This finding is not reported now"
              action={
                <Anchor href={href("/history")} className={buttonClass()}>
                  See the History
                </Anchor>
              }
            >
              It was fixed, its object was deleted, or it is outside what you may see.
            </Empty>
          )
        }
      </WhenLoaded>
    </Panel>
  );
}
