import type { ReactNode } from "react";
import { ToneIcon } from "@/components/ui/badge";
import { Disclosure } from "@/components/ui/disclosure";
import { ShowMore } from "@/components/ui/show-more";
import type { NotChecked } from "@/lib/checks/types";
import { groupNotChecked, type NotCheckedGroup } from "@/lib/diagnosis/not-checked";
import { count } from "@/lib/shared/text";
import { LinkTo } from "./links";

export function NotCheckedList({ items }: { items: readonly NotChecked[] }): ReactNode {
  return <NotCheckedGroups groups={groupNotChecked(items)} />;
}

export function NotCheckedGroups({ groups }: { groups: readonly NotCheckedGroup[] }): ReactNode {
  return (
    <ShowMore items={groups} first={12}>
      {(shown) => (
        <ul aria-label="Not checked" className="divide-y">
          {shown.map((group) => (
            <Reason key={group.reason} {...group} />
          ))}
        </ul>
      )}
    </ShowMore>
  );
}

function Reason({ reason, affected, checks }: NotCheckedGroup): ReactNode {
  return (
    <li className="flex gap-2.5 px-3 py-2">
      <ToneIcon tone="neutral" className="mt-0.5 size-4" />
      <div className="min-w-0 wrap-anywhere">
        <p>{reason}</p>
        <div className="text-xs text-muted">
          {affected && <p>{affected}.</p>}
          {checks.length > 0 && (
            <Disclosure summary={`Limits ${count(checks.length, "check")}`}>
              <p className="flex flex-wrap gap-x-3">
                {checks.map((check) => (
                  <LinkTo key={check} to={{ check }} className="code py-[3px]">
                    {check}
                  </LinkTo>
                ))}
              </p>
            </Disclosure>
          )}
        </div>
      </div>
    </li>
  );
}
