import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TracePage } from "@/components/pages/trace";

export const metadata: Metadata = { title: "Trace" };

export default function Page(): ReactNode {
  return <TracePage />;
}
