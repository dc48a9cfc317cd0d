"use client";

import { dequal } from "dequal";
import { useContext, type ReactNode } from "react";
import { Card, Section } from "@/components/ui/card";
import { Notice, Warnings } from "@/components/ui/notice";
import { LinksContext } from "@/components/views/links";
import { Mappings } from "@/components/views/mappings";
import { FindingLines } from "@/components/views/preview";
import { ChangedUrls } from "@/components/views/route-changes";
import type { PlaygroundView } from "@/lib/server/views/playground";
import { count } from "@/lib/shared/text";

/** A trace is of the cluster as it is, so it would contradict a draft's answers. */
function WithoutTraceLinks({ children }: { children: ReactNode }): ReactNode {
  const { href, Anchor } = useContext(LinksContext);
  return (
    <LinksContext value={{ Anchor, href: (to) => ("trace" in to ? undefined : href(to)) }}>
      {children}
    </LinksContext>
  );
}

export function Result({ result }: { result: PlaygroundView }): ReactNode {
  const effects = <Effects result={result} />;
  return dequal(result.draft, result.current) ? (
    effects
  ) : (
    <WithoutTraceLinks>{effects}</WithoutTraceLinks>
  );
}

function Effects({ result }: { result: PlaygroundView }): ReactNode {
  const { notes, mappings, resolves, introduces, totals } = result;
  return (
    <Card title="Mappings">
      <div className="space-y-5 p-4">
        <Mappings mappings={mappings} sent={result.sent} />
        <Warnings warnings={notes} />
        {resolves.length > 0 && (
          <Notice tone="ok">
            This resolves {count(totals?.resolves ?? resolves.length, "finding")}.
          </Notice>
        )}
        {introduces.length > 0 && (
          <Section title={`Introduces (${totals?.introduces ?? introduces.length})`}>
            <FindingLines findings={introduces} total={totals?.introduces} />
          </Section>
        )}
        <ChangedUrls effects={result} />
      </div>
    </Card>
  );
}
