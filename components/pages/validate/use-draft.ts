"use client";

import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { request, type ApiError } from "@/components/data/api";
import { useCluster } from "@/components/data/hooks";
import type { DraftKey } from "@/lib/server/auth/draft-key";
import { loadDraft, saveDraft } from "./sealed-draft";

const SAVE_PAUSE_MS = 500;
const KEY_RETRY_MS = 5000;

export interface Draft {
  /** Missing until the stored one has been looked for. */
  text?: string;
  /** Changes when the stored text arrives late, after an outage, and replaces an empty one. */
  opened: "stored" | "empty";
  setText: (text: string) => void;
  /** Why a reload would lose it. */
  problem?: string;
}

/** By user. It outlives a visit to another page even when nothing can be stored. */
const typed = new Map<string | undefined, string>();

/** Validate's text, kept for this tab and this user. Give its component the user as its `key`. */
export function useDraft(): Draft {
  const { user } = useCluster().session;
  const { data, error, isFetched } = useQuery<DraftKey, ApiError>({
    queryKey: ["draft-key", user],
    queryFn: () => request("/api/views/draft-key"),
    staleTime: Infinity,
    refetchInterval: ({ state }) => (state.data ? false : KEY_RETRY_MS),
  });
  // Someone else may have signed in from another tab since this one read the session.
  const owner = data?.user === user ? data : undefined;
  const [edited, setEdited] = useState(() => typed.get(user));
  const [stored, setStored] = useState<string>();
  const [isRefused, setRefused] = useState(false);
  if (owner && stored === undefined) setStored(edited === undefined ? loadDraft(owner) : "");

  const save = useEffectEvent(() => {
    const text = typed.get(user);
    if (owner && text !== undefined) setRefused(!saveDraft(owner, text));
  });
  useEffect(() => {
    const timer = setTimeout(save, SAVE_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [edited, owner]);
  useEffect(() => {
    addEventListener("pagehide", save);
    return () => {
      removeEventListener("pagehide", save);
      save();
    };
  }, []);

  return {
    text: edited ?? stored ?? (isFetched ? "" : undefined),
    opened: stored ? "stored" : "empty",
    setText(text) {
      typed.set(user, text);
      setEdited(text);
    },
    problem: isRefused ? "The browser's storage is full or turned off." : error?.message,
  };
}
