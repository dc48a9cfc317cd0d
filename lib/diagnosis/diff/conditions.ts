import { VALUES } from "@/lib/routing/regions/grammars";
import { OUT_OF_BUDGET, testKey } from "@/lib/routing/regions/partition";
import type { Condition } from "@/lib/routing/request-tests";
import { groupBy, unique, uniqueBy } from "@/lib/shared/collections";
import type { ComparisonBudget } from "./budget";

/** The parts of a request beside its origin and path. */
export interface Extras {
  method: string;
  headers: Record<string, string>;
  query?: string;
}

const PLAIN_GET: Extras = { method: "GET", headers: {} };

/** Ten headers that each decide something, in every combination. */
const MOST_COMBINATIONS = 1_024;

const METHODS = ["POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS", "TRACE", "PURGE"];

/** Sets one part of a request to one of the values that are told apart. */
type Choice = (extras: Extras) => Extras;

function methodChoices(conditions: Condition[]): Choice[] {
  const named = unique(
    conditions.flatMap((each) => (each.on === "method" ? each.value.toUpperCase() : [])),
  );
  const other = named.includes("GET") ? METHODS.filter((method) => !named.includes(method)) : [];
  return [...named, ...other.slice(0, 1)]
    .filter((method) => method !== "GET" && /^[A-Z-]{1,32}$/.test(method))
    .map((method) => (extras) => ({ ...extras, method }));
}

function choiceOf(on: "header" | "cookie" | "query", name: string, value: string): Choice {
  return ({ method, headers, query }) => {
    if (on === "query") {
      const parameter = `${encodeURIComponent(name.toWellFormed())}=${encodeURIComponent(value)}`;
      return { method, headers, query: query ? `${query}&${parameter}` : parameter };
    }
    const [key, text] =
      on === "cookie" ? ["cookie", `${name}=${value}`] : [name.toLowerCase(), value];
    const joined = key === "cookie" && headers.cookie ? `${headers.cookie}; ${text}` : text;
    return { method, query, headers: { ...headers, [key]: joined } };
  };
}

function partOf(condition: Condition): string {
  if (condition.on === "method") return "method";
  return `${condition.on} ${condition.on === "header" ? condition.name.toLowerCase() : condition.name}`;
}

/** One request for each way to pass and fail these conditions, those that set the least first. */
export function combinationsOf(
  conditions: readonly Condition[],
  budget: ComparisonBudget,
): {
  combinations: Extras[];
  unproven?: string;
} {
  let unproven: string | undefined;
  const parts = [...groupBy(conditions, partOf)].map(([part, own]): Choice[] => {
    const [first] = own;
    if (!first || first.on === "method") return methodChoices(own);
    if (part === "header host") {
      unproven = "A rule tests the Host header itself.";
      return [];
    }
    if (
      part === "header x-forwarded-proto" &&
      own.every((each) => "test" in each && /^https?$/.test(each.test.text))
    )
      return ["https", "http"].map((scheme) => choiceOf("header", first.name, scheme));
    const tests = uniqueBy(
      own.flatMap((each) => ("test" in each ? each.test : [])),
      testKey,
    );
    const values = budget.partition(tests, VALUES);
    unproven ??= values.unproven;
    if (tests.some(({ text }) => /[^ -~]/.test(text)))
      unproven ??= `A rule tests ${part} for text outside ASCII.`;
    const empty = tests.some(({ is, text }) => text === (is === "exact" ? "" : "^$")) ? [""] : [];
    // A value that passes no test is as good as none.
    const passing = values.regions.flatMap(({ passed, witness }) =>
      passed.length > 0 ? witness : [],
    );
    return [...passing, ...empty].map((value) => choiceOf(first.on, first.name, value));
  });

  const queue = [{ extras: PLAIN_GET, from: 0 }];
  // An array's iterator also visits what is added meanwhile.
  for (const { extras, from } of queue) {
    for (let index = from; index < parts.length && queue.length <= MOST_COMBINATIONS; index++)
      for (const choose of parts[index] ?? [])
        queue.push({ extras: choose(extras), from: index + 1 });
  }
  return {
    combinations: queue.slice(0, MOST_COMBINATIONS).map(({ extras }) => extras),
    unproven: unproven ?? (queue.length > MOST_COMBINATIONS ? OUT_OF_BUDGET : undefined),
  };
}
