import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Playground } from "@/components/pages/playground/playground";

export const metadata: Metadata = { title: "Rewrite playground" };

export default function Page(): ReactNode {
  return <Playground />;
}
