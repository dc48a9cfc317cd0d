export interface Timing {
  /** Between checks that the API server still answers. */
  heartbeatMs: number;
  /** A check fails after two silences of this length. */
  heartbeatTimeoutMs: number;
  /** Between looks for CRDs that came or went. */
  discoveryMs: number;
  /** Between attempts to read what was forbidden. */
  forbiddenMs: number;
  /** Between lists of a kind that cannot be watched. */
  pollMs: number;
  /**
   * An idle watch looks the same as a dead one, so each is given a term, after which the server
   * must end it. The kinds that every route depends on get the short one.
   */
  shortWatchSeconds: number;
  longWatchSeconds: number;
  /** How late a watch may start or end before the data counts as behind. */
  graceMs: number;
  /** A first load that has taken this long shows its routes before the rest is in. */
  partialMs: number;
}

export const TIMING: Timing = {
  heartbeatMs: 2_000,
  heartbeatTimeoutMs: 3_000,
  discoveryMs: 10_000,
  forbiddenMs: 20_000,
  pollMs: 5_000,
  shortWatchSeconds: 8,
  longWatchSeconds: 40,
  graceMs: 2_000,
  partialMs: 1_000,
};

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 5_000;

/** Between three quarters and all of the amount, so that clients do not act in step. */
export function jittered(amount: number): number {
  return amount * (0.75 + Math.random() / 4);
}

export function backoffMs(failures: number): number {
  return jittered(Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (failures - 1)));
}
