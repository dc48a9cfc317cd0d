import fc from "fast-check";

/** Choices that depend on the seed alone, so that a scenario can be run again. */
export class Random {
  private readonly numbers: Iterator<number>;

  constructor(seed: number) {
    this.numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 20_000 }).values();
  }

  below(limit: number): number {
    const { value, done } = this.numbers.next();
    if (done) throw new Error("The scenario needs more random numbers than were drawn.");
    return value % limit;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }

  times<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  /** Gives each key, with its chance in percent, one of its values. */
  options(
    prefix: string,
    choices: Record<string, [percent: number, ...values: string[]]>,
  ): Record<string, string> {
    const chosen = Object.entries(choices).filter(([, [percent]]) => this.chance(percent));
    return Object.fromEntries(
      chosen.map(([key, [, ...values]]) => [prefix + key, this.pick(values)]),
    );
  }
}
