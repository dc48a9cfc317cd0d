"use client";

import { Bug } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function PageError({
  error,
  reset,
}: {
  error: Error;
  reset: () => void;
}): ReactNode {
  return (
    <Empty
      icon={Bug}
      tone="error"
      title="This page could not be drawn"
      action={<Button onClick={reset}>Try again</Button>}
    >
      <p>This is a fault in the dashboard, and says nothing about the cluster.</p>
      <p className="code">{error.message}</p>
    </Empty>
  );
}
