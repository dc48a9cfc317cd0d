import { Signpost } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { WholePage } from "@/components/shell/states";
import { buttonClass } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function NotFound(): ReactNode {
  return (
    <WholePage>
      <Empty
        icon={Signpost}
        title="There is no such page"
        action={
          <Link href="/" className={buttonClass("primary")}>
            Open the Overview
          </Link>
        }
      />
    </WholePage>
  );
}
