import type { Grammar } from "@/lib/routing/regions/grammars";
import { partition, stepsFor, type Partition } from "@/lib/routing/regions/partition";
import type { TextTest } from "@/lib/routing/request-tests";
import type { Snapshot } from "@/lib/snapshot/snapshot";

/** What a host may use without drawing on the others' share. It is far more than most need. */
const OWN = { steps: 100_000, requests: 500 };

const FULL = { requests: 20_000, perTest: 20, mostTests: Infinity };
const QUICK = { requests: 0, perTest: 5, mostTests: 200 };

const SHARED_STEPS = 4_000_000;

/** The work that the hosts of one comparison share, so that many costly ones cannot add up. */
export class ComparisonBudget {
  private steps = SHARED_STEPS;
  private requests: number;
  private readonly perTest: number;
  /** Of one host's paths, or the values of one header. */
  readonly mostTests: number;

  constructor(
    private readonly snapshot: Snapshot,
    quick = false,
  ) {
    const { requests, perTest, mostTests } = quick ? QUICK : FULL;
    [this.requests, this.perTest, this.mostTests] = [requests, perTest, mostTests];
  }

  /** Splits one host's paths. */
  partition(tests: readonly TextTest[], grammar: Grammar, within?: TextTest): Partition {
    const own = stepsFor(tests.length, OWN.steps);
    const steps = this.steps > 0 ? stepsFor(tests.length) : own;
    const { checkpoint } = this.snapshot;
    const result = partition(tests, grammar, { within, steps, checkpoint });
    this.steps -= Math.max(0, result.steps - own);
    return result;
  }

  /** Whether a host that has tried so many requests may try another. */
  takeRequest(tests: number, tried: number): boolean {
    return tried < OWN.requests + this.perTest * tests || this.requests-- > 0;
  }
}
