import { Unlink } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";

export function Unreadable({ problem }: { problem: string }): ReactNode {
  return (
    <main>
      <Page title="Ingress Doctor report">
        <Empty icon={Unlink} tone="warning" title="This report cannot be opened">
          <p role="alert">{problem}</p>
        </Empty>
      </Page>
    </main>
  );
}
