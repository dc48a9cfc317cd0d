import { useSyncExternalStore } from "react";
import { PROGRESS_TYPE, type Progress, type ProgressLine } from "@/lib/shared/progress";

const running = new Map<Response, Progress>();
const listeners = new Set<() => void>();

function note(response: Response, progress: Progress | undefined): void {
  if (progress) running.set(response, progress);
  else running.delete(response);
  for (const listener of listeners) listener();
}

/** The progress of the oldest request that is still waiting for a job. */
export function useJobProgress(): Progress | undefined {
  return useSyncExternalStore(
    subscribe,
    () => running.values().next().value,
    () => undefined,
  );
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Follows a reply's lines of progress, if it has any, and gives the reply that comes after them. */
export async function afterProgress(response: Response): Promise<Response> {
  if (response.headers.get("content-type") !== PROGRESS_TYPE || !response.body) return response;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [text, status] = ["", 0];
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      text += read.value;
      while (status === 0 && text.includes("\n")) {
        const end = text.indexOf("\n");
        const line = JSON.parse(text.slice(0, end)) as ProgressLine;
        text = text.slice(end + 1);
        if ("status" in line) status = line.status;
        else note(response, line.progress);
      }
    }
  } finally {
    note(response, undefined);
  }
  if (status === 0) throw new Error("The reply ended before its job did.");
  return new Response(text || null, { status });
}
