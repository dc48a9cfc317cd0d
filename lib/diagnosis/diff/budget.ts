import type { Grammar } from "@/lib/routing/regions/grammars";
import { partition, STEPS, stepsFor, type Partition } from "@/lib/routing/regions/partition";
import type { TextTest } from "@/lib/routing/request-tests";
import type { Snapshot } from "@/lib/snapshot/snapshot";

/** What a host may try without drawing on the others' share. It is far more than most need. */
const OWN_REQUESTS = 500;

interface Allowance {
  /** For one host's paths: without drawing on the share, and with it. */
  ownSteps: number;
  mostSteps: number;
  sharedSteps: number;
  sharedRequests: number;
  requestsPerTest: number;
  /** Of one host's paths, or the values of one header. */
  mostTests: number;
}

const FULL: Allowance = {
  ownSteps: 100_000,
  mostSteps: STEPS,
  sharedSteps: 4_000_000,
  sharedRequests: 20_000,
  requestsPerTest: 20,
  mostTests: Infinity,
};
const QUICK: Allowance = {
  ownSteps: 20_000,
  mostSteps: 250_000,
  sharedSteps: 500_000,
  sharedRequests: 0,
  requestsPerTest: 5,
  mostTests: 200,
};

/** The work that the hosts of one comparison share, so that many costly ones cannot add up. */
export class ComparisonBudget {
  private readonly left: Allowance;
  readonly mostTests: number;

  constructor(
    private readonly snapshot: Snapshot,
    quick = false,
  ) {
    this.left = { ...(quick ? QUICK : FULL) };
    this.mostTests = this.left.mostTests;
  }

  /** Splits one host's paths. */
  partition(tests: readonly TextTest[], grammar: Grammar, within?: TextTest): Partition {
    const { left } = this;
    const own = stepsFor(tests.length, left.ownSteps);
    const steps = left.sharedSteps > 0 ? stepsFor(tests.length, left.mostSteps) : own;
    const { checkpoint } = this.snapshot;
    const result = partition(tests, grammar, { within, steps, checkpoint });
    left.sharedSteps -= Math.max(0, result.steps - own);
    return result;
  }

  /** Whether a host that has tried so many requests may try another. */
  takeRequest(tests: number, tried: number): boolean {
    const { left } = this;
    return tried < OWN_REQUESTS + left.requestsPerTest * tests || left.sharedRequests-- > 0;
  }
}
