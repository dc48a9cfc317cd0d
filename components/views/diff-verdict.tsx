"use client";

import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, ToneIcon } from "@/components/ui/badge";
import { ShowMore } from "@/components/ui/show-more";
import type { Tone } from "@/components/ui/tones";
import type { Diff, Difference, UnprovenHost } from "@/lib/diagnosis/diff";
import {
  describeHost,
  describeVerdict,
  DIFFERENCE_TITLES,
  groupOf,
  witnessNotes,
  type DifferenceGroup,
} from "@/lib/diagnosis/diff/wording";
import { Answer, Url } from "./answer";
import { LinkTo } from "./links";

const GROUP_TONES: Record<DifferenceGroup, Tone> = {
  lost: "error",
  breaks: "error",
  route: "info",
  access: "warning",
  limit: "info",
  inherent: "neutral",
};

interface Props {
  diff: Diff;
  /** The lengths of the lists, when the server has sent only their start. */
  totals?: Record<"differences" | "unproven", number>;
}

/** The result of comparing every request: the verdict, the differences and the unproven hosts. */
export function DiffVerdict({ diff, totals }: Props): ReactNode {
  const { verdict, differences, unproven } = diff;
  const [worst] = differences;
  const tone = worst ? GROUP_TONES[groupOf(worst)] : verdict === "same" ? "ok" : "neutral";
  return (
    <div className="space-y-2">
      <p className="flex items-start gap-2 font-medium">
        <ToneIcon tone={tone} className="mt-0.5 size-4" />
        {describeVerdict(diff, totals)}
      </p>
      {worst && (
        <ShowMore items={differences} first={5}>
          {(shown) => (
            <ul aria-label="Differences" className="divide-y rounded-lg border">
              {shown.map((difference, index) => (
                <DifferenceRow key={index} difference={difference} />
              ))}
            </ul>
          )}
        </ShowMore>
      )}
      {unproven.length > 0 && <UnprovenHosts hosts={unproven} />}
    </div>
  );
}

function DifferenceRow({ difference }: { difference: Difference }): ReactNode {
  const { kind, url, method, headers, before, after, cause } = difference;
  const group = groupOf(difference);
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const other = method === "GET" ? undefined : method;
  return (
    <li className="space-y-1 px-3 py-2 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
        <Badge tone={GROUP_TONES[group]}>{DIFFERENCE_TITLES[group]}</Badge>
        {other && <span className="code">{other}</span>}
        <LinkTo to={{ trace: url, method: other, headers: lines.length > 0 ? lines : undefined }}>
          <Url url={url} />
        </LinkTo>
        <span className="text-xs text-muted">{witnessNotes(difference).join(", ")}</span>
      </p>
      {kind === "route" && (
        <p className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
          <span className="sr-only">Before: </span>
          <Answer trace={before} hideService={before.service === after.service} />
          <span className="flex min-w-0 gap-2">
            <ArrowRight aria-hidden className="mt-[3px] size-3.5 shrink-0 text-muted" />
            <span className="sr-only">After: </span>
            <Answer trace={after} />
          </span>
        </p>
      )}
      <p className="text-muted">{cause}</p>
    </li>
  );
}

function UnprovenHosts({ hosts }: { hosts: readonly UnprovenHost[] }): ReactNode {
  return (
    <ShowMore items={hosts} first={5}>
      {(shown) => (
        <ul aria-label="Unproven hosts" className="divide-y rounded-lg border">
          {shown.map(({ host, reason }, index) => (
            <li key={index} className="space-x-2 px-3 py-2 wrap-anywhere">
              <Badge tone="neutral">Not proven</Badge>
              <span className="code">{describeHost(host)}</span>
              <span className="text-muted">{reason}</span>
            </li>
          ))}
        </ul>
      )}
    </ShowMore>
  );
}
