import { append, unique } from "@/lib/shared/collections";
import { lowerAscii } from "../bytes";
import { sampleOf } from "../pcre/sample";
import { PatternProblem } from "../pcre/syntax";
import type { TextTest } from "../request-tests";
import { automatonOf, patternOf, type Automaton } from "./automaton";
import { PATHS, type Grammar } from "./grammars";
import { OverBudget, Work } from "./terms";
import { BOUNDARY, walk, type Position } from "./walk";
import { Witnesses } from "./witnesses";

/** All the texts that pass the same tests. */
export interface Region {
  /** The positions of those tests. */
  passed: readonly number[];
  /** A short, readable member. */
  witness: string;
  has(text: string): boolean;
  /** Longer members that take the patterns' loops and branches. They are the same on every run. */
  samples(): readonly string[];
}

export interface Partition {
  regions: readonly Region[];
  /** Why there may be more regions. */
  unproven?: string;
  /** What it took to find them. */
  steps: number;
}

interface PartitionOptions {
  within?: TextTest;
  /** The most that it may take. */
  steps?: number;
  /** Called now and then. It may stop the work by throwing. */
  checkpoint?: () => void;
}

export const STEPS = 2_000_000;
const STEPS_PER_TEST = 3_000;
/** Enough to follow a pattern that does not branch much. */
const STEPS_PER_CHARACTER = 200;
const SAMPLES = 8;

export const OUT_OF_BUDGET =
  "Its rules tell apart more kinds of request than the work budget allows.";

const NEVER: Automaton = { start: false, codes: [], sets: [] };

/** Many hosts have the same paths. */
const recent = new Map<string, Partition>();
const MOST_RECENT = 100;
const MOST_KEPT_POSITIONS = 1_000;

export function testKey(test: TextTest): string {
  return "after" in test ? `${test.is} ${test.after} ${test.text}` : `${test.is}  ${test.text}`;
}

export function stepsFor(tests: number, base = STEPS): number {
  return base + STEPS_PER_TEST * tests;
}

/** Splits the texts of a grammar, or those that pass `within`, by the tests that they pass. */
export function partition(
  tests: readonly TextTest[],
  grammar: Grammar,
  { within, steps = stepsFor(tests.length), checkpoint }: PartitionOptions = {},
): Partition {
  const key = JSON.stringify([grammar.name, steps, within, tests.map(testKey)]);
  const known = recent.get(key);
  if (known) return known;

  const work = new Work(steps, checkpoint);
  let unproven: string | undefined;
  const follow = (test: TextTest, position: number): Automaton => {
    try {
      return automatonOf(test, position, work);
    } catch (error) {
      if (error instanceof PatternProblem)
        unproven ??= `A pattern cannot be followed for every request: ${error.message}.`;
      else if (error instanceof OverBudget) unproven ??= OUT_OF_BUDGET;
      else throw error;
      return NEVER;
    }
  };
  const automata = [...(within ? [follow(within, BOUNDARY)] : []), ...tests.map(follow)];
  const walked = walk(automata, grammar, work, within !== undefined);

  const witnesses = new Witnesses(walked);
  const members = new Map<string, Position[]>();
  for (const position of witnesses.positions()) {
    const passed = position.passed?.join();
    if (passed !== undefined) append(members, passed, position);
  }
  const result = {
    regions: [...members.values()].map((positions) => regionOf(positions, witnesses, tests)),
    unproven: unproven ?? (walked.isWhole ? undefined : OUT_OF_BUDGET),
    steps: work.spent,
  };
  if (recent.size >= MOST_RECENT) recent.clear();
  if (walked.positions.length <= MOST_KEPT_POSITIONS) recent.set(key, result);
  return result;
}

function regionOf(positions: Position[], witnesses: Witnesses, tests: readonly TextTest[]): Region {
  const first = positions[0] as Position;
  const passed = first.passed ?? [];
  const has = (text: string): boolean =>
    witnesses.positionAfter(text)?.passed?.join() === passed.join();

  const shortest = witnesses.shortest(first);
  // As the pattern's author would write it: /robots.txt, not /robotsxtxt, and /Offers, not /offerS.
  const written = passed.flatMap((position) => {
    const test = tests[position] as TextTest;
    return test.is === "pcre" || test.is === "re2" ? (sampleOf(patternOf(test)) ?? []) : [];
  });
  const capitalised = lowerAscii(shortest).replace(/[a-z]/, (letter) => letter.toUpperCase());
  const witness = [...written, ...(/[A-Z]/.test(shortest) ? [capitalised] : [])].find(
    (text) => text.length === shortest.length && has(text),
  );

  let samples: string[] | undefined;
  return {
    passed,
    witness: witness ?? shortest,
    has,
    samples() {
      const pick = picker();
      samples ??= unique(
        Array.from({ length: SAMPLES }, () => witnesses.wandering(pick(positions), pick)),
      );
      return samples;
    },
  };
}

function picker(): <T>(items: readonly T[]) => T {
  let seed = 1;
  return (items) => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return items[Math.floor((seed / 2 ** 32) * items.length)] as (typeof items)[number];
  };
}

/**
 * If every path that passes `own` also passes one of `rivals`: the positions of those that are the
 * first to match some such path. Undefined when a path is left, or when that cannot be ruled out.
 * It is asked of each rule in a `crowd`, so they share one budget.
 */
export function rivalsCovering(
  own: TextTest,
  rivals: readonly TextTest[],
  crowd = rivals.length + 1,
): number[] | undefined {
  const share = STEPS_PER_CHARACTER * (own.text.length + 5) + Math.floor(STEPS / crowd ** 2);
  const { regions, unproven } = partition(rivals, PATHS, { within: own, steps: share });
  const winners = regions.map(({ passed }) => passed[0]);
  return !unproven && winners.length > 0 && winners.every((winner) => winner !== undefined)
    ? unique(winners)
    : undefined;
}
