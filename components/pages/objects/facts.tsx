import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { LinkTo } from "@/components/views/links";
import type { ShownFacts } from "@/lib/server/views/objects";

export function Fact({ fact }: { fact?: ShownFacts[string] }): ReactNode {
  if (!fact?.total) return <span className="text-muted">–</span>;
  const { values, total } = fact;
  return (
    <span className="flex flex-wrap items-center gap-x-3">
      {values.map(({ text, tone, object }, index) =>
        tone ? (
          <Badge key={index} tone={tone}>
            {text}
          </Badge>
        ) : object ? (
          <LinkTo key={index} to={{ object }} className="code py-[3px] text-accent">
            {text}
          </LinkTo>
        ) : (
          <span key={index} className="code py-[3px]">
            {text}
          </span>
        ),
      )}
      {total > values.length && (
        <span className="text-xs whitespace-nowrap text-muted">+{total - values.length} more</span>
      )}
    </span>
  );
}
