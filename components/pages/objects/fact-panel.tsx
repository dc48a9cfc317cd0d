"use client";

import { useState, type ReactNode } from "react";
import { useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { Panel } from "@/components/shell/split";
import { Pager } from "@/components/ui/table";
import type { ShownFact } from "@/lib/server/views/objects";
import { qualifiedName, type ObjectRef } from "@/lib/snapshot/refs";
import { FactValue } from "./facts";

const PAGE_SIZE = 50;

interface Props {
  object: ObjectRef;
  label: string;
  onBack: () => void;
  onClose: () => void;
}

/** Every value of a fact that has too many for a row or a summary. */
export function FactPanel({ object, label, onBack, onClose }: Props): ReactNode {
  const [page, onPage] = useState(1);
  const query = useView<ShownFact>(
    "/views/fact",
    { ...object, label, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE },
    { keepPrevious: true },
  );
  const back = { label: `Back to the ${object.kind}`, go: onBack };
  return (
    <Panel title={object.kind} back={back} onClose={onClose}>
      <h2 className="text-base font-semibold wrap-anywhere">
        {label} of {qualifiedName(object)}
      </h2>
      <WhenLoaded query={query}>
        {({ values, total }) =>
          total === 0 ? (
            <p className="text-muted">None is in sight.</p>
          ) : (
            <>
              <ul aria-label={label}>
                {values.map((value, index) => (
                  <li key={index} className="flex">
                    <FactValue value={value} />
                  </li>
                ))}
              </ul>
              <Pager page={page} size={PAGE_SIZE} total={total} onPage={onPage} />
            </>
          )
        }
      </WhenLoaded>
    </Panel>
  );
}
