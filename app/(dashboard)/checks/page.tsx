import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Checks } from "@/components/pages/checks";

export const metadata: Metadata = { title: "Check reference" };

export default function Page(): ReactNode {
  return <Checks />;
}
