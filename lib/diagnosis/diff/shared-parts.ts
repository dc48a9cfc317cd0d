import type { Trace } from "@/lib/routing/types";

/** Enough for the parts of one host's traces. */
const MOST_REMEMBERED = 500;

/**
 * The witnesses of one host repeat most of each other. Sharing those parts is what lets the
 * differences of a whole cluster fit in memory.
 */
export class SharedParts {
  private readonly known = new Map<string, unknown>();

  of(trace: Trace): Trace {
    const { steps, guards, limits, caveats, rule } = trace;
    return this.share({
      ...trace,
      steps: steps.map((step) => this.share(step)),
      guards: this.share(guards),
      limits: this.share(limits),
      caveats: this.share(caveats),
      ...(rule && { rule: this.share(rule) }),
    });
  }

  private share<T>(part: T): T {
    const key = JSON.stringify(part);
    if (this.known.size >= MOST_REMEMBERED) this.known.clear();
    if (!this.known.has(key)) this.known.set(key, part);
    return this.known.get(key) as T;
  }
}
