import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { ShowMore } from "@/components/ui/show-more";
import { closeLosersOf } from "@/lib/routing/trace/could-match";
import type { Trace } from "@/lib/routing/types";
import { ObjectLink } from "./links";
import { HostAndPath } from "./route";

export function Losers({ trace }: { trace: Trace }): ReactNode {
  const losers = closeLosersOf(trace);
  if (losers.length === 0) return null;
  return (
    <Section title="Rules that lost">
      <ShowMore items={losers} first={5}>
        {(shown) => (
          <ul className="divide-y rounded-lg border">
            {shown.map(({ rule, reason }, index) => (
              <li key={index} className="flex flex-wrap items-baseline gap-x-3 px-3 py-1.5">
                <span className="basis-56">
                  <HostAndPath rule={rule} />
                </span>
                <span className="min-w-0 flex-1 basis-64 wrap-anywhere">{reason}</span>
                <ObjectLink object={rule.source} />
              </li>
            ))}
          </ul>
        )}
      </ShowMore>
    </Section>
  );
}
