import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RouteTable } from "@/components/pages/routes/route-table";
import { Routes } from "@/components/pages/routes/routes";

export const metadata: Metadata = { title: "Routes" };

export default function Page(): ReactNode {
  return (
    <Routes>
      <RouteTable />
    </Routes>
  );
}
