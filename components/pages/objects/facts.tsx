"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Anchor } from "@/components/shell/links";
import { Badge } from "@/components/ui/badge";
import { Breakable } from "@/components/ui/breakable";
import { LinkTo } from "@/components/views/links";
import type { Value } from "@/lib/server/views/facts";
import type { ShownFact } from "@/lib/server/views/objects";

interface Props {
  /** Of the object, as its page's address has it. */
  id: string;
  label: string;
  fact?: ShownFact;
}

export function Fact({ id, label, fact }: Props): ReactNode {
  const search = useSearchParams();
  if (!fact?.total) return <span className="text-muted">–</span>;
  const { values, total } = fact;
  return (
    <span className="flex flex-wrap items-center gap-x-3">
      {values.map((value, index) => (
        <FactValue key={index} value={value} />
      ))}
      {total > values.length && (
        <Anchor
          href={{ query: { ...Object.fromEntries(search), object: id, fact: label } }}
          className="link py-[3px] text-xs whitespace-nowrap"
        >
          +{(total - values.length).toLocaleString("en")} more
        </Anchor>
      )}
    </span>
  );
}

export function FactValue({ value: { text, tone, object } }: { value: Value }): ReactNode {
  if (tone) return <Badge tone={tone}>{text}</Badge>;
  // An address or a port must not be broken at a dot.
  const shown =
    text.length > 24 ? (
      <Breakable text={text} />
    ) : (
      <span className="whitespace-nowrap">{text}</span>
    );
  return object ? (
    <LinkTo to={{ object }} className="code py-[3px] wrap-normal text-accent">
      {shown}
    </LinkTo>
  ) : (
    <span className="code py-[3px] wrap-normal">{shown}</span>
  );
}
