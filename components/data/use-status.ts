"use client";

import { focusManager, useQuery, useQueryClient, type QueryClient } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import type { SourceStatus } from "@/lib/sources/types";
import { request, type ApiError } from "./api";
import { liveKey } from "./hooks";
import { followNotices } from "./notices";

const STATUS_POLL_MS = 10_000;
const REFRESH_PAUSE_MS = 250;

/** The cluster's connection. While it is mounted, every view follows the cluster's changes. */
export function useStatus(base: string): SourceStatus {
  const client = useQueryClient();
  const visible = useSyncExternalStore(
    focusManager.subscribe,
    () => focusManager.isFocused(),
    () => false,
  );
  const { data, error, dataUpdatedAt } = useQuery<SourceStatus, ApiError>({
    queryKey: ["status", base],
    queryFn: () =>
      request(`${base}/status`, undefined, { signal: AbortSignal.timeout(STATUS_POLL_MS) }),
    // A stream that silently died would otherwise look like a quiet cluster.
    refetchInterval: STATUS_POLL_MS,
  });

  useEffect(() => {
    if (!visible) return;
    const stop = new AbortController();
    const refresh = refresher(client, base);
    followNotices(
      `${base}/events`,
      async (status) => {
        if (!status) return void client.invalidateQueries({ queryKey: ["status", base] });
        // A slower reply to the poll would put an older status back.
        await client.cancelQueries({ queryKey: ["status", base] });
        client.setQueryData(["status", base], status);
        // Until the first load ends, notices tell only its progress.
        if (status.connection !== "loading") void refresh();
      },
      stop.signal,
    );
    return () => stop.abort();
  }, [base, client, visible]);

  if (!error) return data ?? { connection: "loading" };
  const problem = { code: error.code, message: error.message };
  if (!data || data.connection === "loading") return { connection: "loading", problem };
  return {
    connection: "stale",
    currentAt: data.connection === "live" ? dataUpdatedAt : data.currentAt,
    problem,
  };
}

/** One refresh at a time, and always one after the last notice, however fast they come. */
function refresher(client: QueryClient, base: string): () => Promise<void> {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      // A read already under way may predate the change, so it needs another after it.
      wanted = client.isFetching({ queryKey: liveKey(base) }) > 0;
      await client.invalidateQueries({ queryKey: liveKey(base) }, { cancelRefetch: false });
      await new Promise((resolve) => setTimeout(resolve, REFRESH_PAUSE_MS));
    }
    running = false;
  };
}
