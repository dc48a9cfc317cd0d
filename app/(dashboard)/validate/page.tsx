import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Validate } from "@/components/pages/validate/validate";

export const metadata: Metadata = { title: "Validate" };

export default function Page(): ReactNode {
  return <Validate />;
}
