import type { OnProgress, Progress } from "@/lib/shared/progress";
import type { Meter } from "./metered-snapshot";

/** Reports the outermost loop in progress. One inside it only makes the percentage finer. */
export function progressMeter(report: OnProgress): Meter {
  const loops: { step: string; done: number; total: number }[] = [];
  let last: Progress | undefined;

  function tell(): void {
    const share = loops.reduceRight((inner, { done, total }) => (done + inner) / total, 0);
    const now = { step: loops[0]?.step ?? "", percent: Math.floor(share * 100) };
    if (now.step !== last?.step || now.percent > (last.percent ?? 0)) report((last = now));
  }

  return {
    *counted(step, items) {
      const loop = { step, done: 0, total: items.length };
      if (loops.push(loop) === 1) last = undefined;
      try {
        for (const item of items) {
          tell();
          yield item;
          loop.done++;
        }
      } finally {
        loops.pop();
      }
    },
  };
}
