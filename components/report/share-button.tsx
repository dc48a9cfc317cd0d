"use client";

import { Share2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import type { Scope } from "@/lib/report/format";
import { SharePanel } from "./share-panel";

export function ShareButton({ cluster, scope }: { cluster: string; scope: Scope }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Share2} onClick={() => setOpen(true)}>
        Share
      </Button>
      <Dialog title="Share a frozen report" open={open} onClose={() => setOpen(false)}>
        <SharePanel path={`/api/clusters/${encodeURIComponent(cluster)}/reports`} scope={scope} />
      </Dialog>
    </>
  );
}
