import type { Metadata } from "next";
import type { ReactNode } from "react";
import { History } from "@/components/pages/repairs/history";

export const metadata: Metadata = { title: "History" };

export default function Page(): ReactNode {
  return <History />;
}
