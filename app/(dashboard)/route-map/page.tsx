import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RouteMap } from "@/components/pages/routes/route-map";
import { Routes } from "@/components/pages/routes/routes";

export const metadata: Metadata = { title: "Route map" };

export default function Page(): ReactNode {
  return (
    <Routes>
      <RouteMap />
    </Routes>
  );
}
