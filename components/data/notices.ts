import type { SourceStatus } from "@/lib/sources/types";

const RECONNECT_MS = 2000;

/** Called with the new status, or with nothing when the stream broke. */
type Listener = (status: SourceStatus | undefined) => void;

/**
 * Follows a cluster's change notices until `signal` aborts. A browser allows six connections to a
 * host, so one tab holds the stream and passes each notice on to the others.
 */
export function followNotices(url: string, listener: Listener, signal: AbortSignal): void {
  const channel = new BroadcastChannel(url);
  channel.onmessage = ({ data }: MessageEvent<SourceStatus | null>) => listener(data ?? undefined);
  signal.addEventListener("abort", () => channel.close());

  const lead = async (): Promise<void> => {
    while (!signal.aborted) {
      await readStream(url, signal, (status) => {
        listener(status);
        channel.postMessage(status ?? null);
      });
      if (!signal.aborted) await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
  };
  // Locks exist only on HTTPS and loopback. Elsewhere each visible tab has its own stream.
  if (!window.isSecureContext) return void lead();
  navigator.locks.request(url, { signal }, lead).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
}

/** Resolves when the stream ends. EventSource itself gives up after any reply but 200. */
function readStream(url: string, signal: AbortSignal, listener: Listener): Promise<void> {
  return new Promise((resolve) => {
    const stream = new EventSource(url);
    const end = (): void => {
      signal.removeEventListener("abort", end);
      stream.close();
      resolve();
    };
    signal.addEventListener("abort", end);
    stream.onmessage = ({ data }: MessageEvent<string>) => listener(JSON.parse(data));
    stream.onerror = () => {
      listener(undefined);
      end();
    };
  });
}
