"use client";

import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/copy";
import { Disclosure } from "@/components/ui/disclosure";
import { ShowMore } from "@/components/ui/show-more";
import type { Report } from "@/lib/report/format";
import { count } from "@/lib/shared/text";
import { valueAt } from "@/lib/snapshot/refs";

/** Every object in a report, field for field. */
export function Contents({ report: { objects } }: { report: Report }): ReactNode {
  return (
    <Disclosure summary={`What is included: ${count(objects.length, "object")}`}>
      <ShowMore items={objects} first={20}>
        {(shown) => (
          <ul aria-label="Included objects" className="pl-4">
            {shown.map((object, index) => {
              const name = ["namespace", "name"].flatMap(
                (key) => valueAt(object, ["metadata", key]) ?? [],
              );
              return (
                <li key={index}>
                  <Disclosure
                    summary={
                      <span className="code">{`${String(object.kind)} ${name.join("/")}`}</span>
                    }
                  >
                    <CodeBlock text={JSON.stringify(object, null, 2)} label="Copy the object" />
                  </Disclosure>
                </li>
              );
            })}
          </ul>
        )}
      </ShowMore>
    </Disclosure>
  );
}
