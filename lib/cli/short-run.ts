import { setFlagsFromString } from "node:v8";

/**
 * A command is over before V8's deepest inlining pays back, and on a small machine the compiler's
 * threads take their time from it. Call this late: a changed flag voids all cached bytecode.
 */
export function tuneForShortRun(): void {
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=120");
}
