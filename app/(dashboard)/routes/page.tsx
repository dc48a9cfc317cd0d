import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Routes } from "@/components/pages/routes";

export const metadata: Metadata = { title: "Routes" };

export default function Page(): ReactNode {
  return <Routes />;
}
