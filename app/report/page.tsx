import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LinkedReport } from "@/components/report/linked-report";

export const metadata: Metadata = { title: "Report", robots: { index: false } };

export default function ReportPage(): ReactNode {
  return <LinkedReport />;
}
