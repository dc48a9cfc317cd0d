import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RouteMap } from "@/components/pages/route-map/route-map";

export const metadata: Metadata = { title: "Route map" };

export default function Page(): ReactNode {
  return <RouteMap />;
}
