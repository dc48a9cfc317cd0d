"use client";

import { useEffect, useState, type ReactNode } from "react";
import { request } from "@/components/data/api";
import { Loading } from "@/components/ui/empty";
import { storedIdIn, unpack } from "@/lib/report/link";
import { openReport, type OpenReport } from "@/lib/report/open";
import { messageOf } from "@/lib/shared/errors";
import { Unreadable } from "./unreadable";
import { ReportViewer } from "./viewer";

type Opened = { fragment: string } & ({ report: OpenReport } | { problem: string });

async function open(fragment: string): Promise<Opened> {
  try {
    const id = storedIdIn(fragment);
    const stored = id
      ? await request<{ packed: string; expiresAt: string }>(`/api/reports/${id}`)
      : undefined;
    const report = openReport(unpack(stored?.packed ?? fragment));
    if (stored) report.remarks.push(`This link works until ${stored.expiresAt.slice(0, 10)}.`);
    return { fragment, report };
  } catch (error) {
    return { fragment, problem: messageOf(error) };
  }
}

/** Reads the report from the address's fragment, which the browser sends to no server. */
export function LinkedReport(): ReactNode {
  const [opened, setOpened] = useState<Opened>();
  useEffect(() => {
    const current = (): string => location.hash.slice(1);
    const read = (): void =>
      void open(current()).then((result) => result.fragment === current() && setOpened(result));
    read();
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);

  if (!opened) return <Loading label="Opening the report" />;
  if ("problem" in opened) return <Unreadable problem={opened.problem} />;
  return <ReportViewer key={opened.fragment} opened={opened.report} />;
}
