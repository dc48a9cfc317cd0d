"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useHref } from "@/components/shell/links";
import { Card } from "@/components/ui/card";
import { UrlForm } from "../url-form";

export function TraceBox(): ReactNode {
  const router = useRouter();
  const href = useHref();
  return (
    <Card className="flex flex-wrap items-baseline gap-x-4 gap-y-2 p-3">
      <h2 className="font-semibold">Which URL is not working?</h2>
      <UrlForm
        onSubmit={({ method, ...fields }) =>
          router.push(href("/trace", { ...fields, method: method !== "GET" && method }))
        }
      />
    </Card>
  );
}
