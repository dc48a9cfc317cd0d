import { setTimeout as sleep } from "node:timers/promises";
import { familyMemoryMb, p95, timed } from "./measure";
import type { Dashboard, Webhook } from "./servers";

const BETWEEN_REQUESTS_MS = 50;

/** How a server fared while it did some heavy work. */
export interface Meanwhile {
  name: string;
  ms: number;
  /** The slowest. */
  healthMs: number;
  /** The highest p95 of any kind of request. */
  requestMs?: number;
  mb: number;
}

/** While the work runs, makes the health check and each request in turn, and samples the memory. */
export async function meanwhile(
  server: Dashboard | Webhook,
  name: string,
  work: () => Promise<unknown>,
  requests: readonly ((turn: number) => Promise<unknown>)[],
): Promise<Meanwhile> {
  console.error(`${name}…`);
  const health: number[] = [];
  const others = requests.map((send) => ({ send, times: [] as number[] }));
  let [mb, isRunning] = [0, true];
  const watch = async (): Promise<void> => {
    for (let turn = 1; isRunning; turn++) {
      health.push(await timed(server.checkHealth));
      for (const { send, times } of others) times.push(await timed(() => send(turn)));
      mb = Math.max(mb, familyMemoryMb(server.program.child.pid));
      await sleep(BETWEEN_REQUESTS_MS);
    }
  };
  const [ms] = await Promise.all([timed(work).finally(() => (isRunning = false)), watch()]);
  const requestMs =
    others.length > 0 ? Math.max(...others.map(({ times }) => p95(times))) : undefined;
  return { name, ms, healthMs: Math.max(...health), requestMs, mb };
}
