"use client";

import { useState, type ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { ShowMore } from "@/components/ui/show-more";
import { Pager } from "@/components/ui/table";
import type { BriefFinding } from "@/lib/server/views/brief-finding";
import { refKey, type ObjectRef } from "@/lib/snapshot/refs";
import { ObjectLink } from "./links";

const PAGE_SIZE = 50;

export interface RelatedPage {
  page: number;
  onPage: (page: number) => void;
  /** What to ask the finding's view for. */
  offset: number;
  limit: number;
}

export function useRelatedPage(): RelatedPage {
  const [page, onPage] = useState(1);
  return { page, onPage, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
}

interface Props {
  finding: BriefFinding;
  relatedPage: RelatedPage;
}

export function RelatedObjects({
  finding: { related, moreRelated = 0 },
  relatedPage: { page, onPage, limit },
}: Props): ReactNode {
  const total = related.length + moreRelated;
  if (total === 0) return null;
  return (
    <Section title={`Related objects (${total})`}>
      {moreRelated > 0 ? (
        <>
          <ObjectLinks objects={related} />
          <Pager page={page} size={limit} total={total} onPage={onPage} />
        </>
      ) : (
        <ShowMore items={related} first={6}>
          {(shown) => <ObjectLinks objects={shown} />}
        </ShowMore>
      )}
    </Section>
  );
}

function ObjectLinks({ objects }: { objects: readonly ObjectRef[] }): ReactNode {
  return (
    <ul className="space-y-1">
      {objects.map((object) => (
        <li key={refKey(object)}>
          <ObjectLink object={object} />
        </li>
      ))}
    </ul>
  );
}
