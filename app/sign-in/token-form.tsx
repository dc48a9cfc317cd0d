"use client";

import { useActionState, type ReactNode } from "react";
import { request } from "@/components/data/api";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { messageOf } from "@/lib/shared/errors";

interface Props {
  label: string;
  next: string;
  children: ReactNode;
}

export function TokenForm({ label, next, children }: Props): ReactNode {
  const [problem, submit, busy] = useActionState(async (_previous: string, form: FormData) => {
    try {
      await request("/api/session", { token: form.get("token") });
      window.location.assign(next);
      return "";
    } catch (error) {
      return messageOf(error);
    }
  }, "");

  return (
    <form action={submit} className="space-y-3">
      <p className="text-muted">{children}</p>
      <label className="grid gap-1.5">
        <span className="font-medium">{label}</span>
        <input
          name="token"
          type="password"
          required
          autoFocus
          autoComplete="off"
          className="field w-full font-mono"
        />
      </label>
      {problem && <Notice tone="error">{problem}</Notice>}
      <Button type="submit" tone="primary" busy={busy}>
        Sign in
      </Button>
    </form>
  );
}
