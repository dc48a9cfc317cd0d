import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Compare } from "@/components/pages/compare";

export const metadata: Metadata = { title: "Compare controllers" };

export default function Page(): ReactNode {
  return <Compare />;
}
