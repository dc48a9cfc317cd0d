import type { Rule } from "@/lib/route-kinds/types";
import { unique } from "@/lib/shared/collections";
import { findMatch } from "../../go/regexp";
import { sampleOf } from "../../pcre/sample";
import { patternOf } from "../../regions/automaton";
import { PATHS } from "../../regions/grammars";
import { partition, rivalsCovering } from "../../regions/partition";
import type { TextTest } from "../../request-tests";
import { accepts, allOf, implies, leadOf, pathTestOf, type Matcher } from "./matcher";
import { textTestsOf } from "./request-tests";
import type { Router } from "./routers";
import { routersNear, type HostTable } from "./table";

/** The shortest paths come first, and every router may need one. */
const STEPS_FOR_SAMPLE = 10_000;

function withoutPath(matcher: Matcher): Matcher {
  const path = pathTestOf(matcher);
  return allOf(...("all" in matcher ? matcher.all : [matcher]).filter((part) => part !== path));
}

function shortPathOf(test: TextTest): string | undefined {
  if (test.is !== "re2") return test.text;
  const drawn = sampleOf(patternOf(test));
  return drawn?.startsWith("/") && findMatch(test.text, drawn)
    ? drawn
    : partition([], PATHS, { within: test, steps: STEPS_FOR_SAMPLE }).regions[0]?.witness;
}

/** The rules that between them take every request of a router. */
export function rulesHiding(
  router: Router,
  tables: readonly HostTable[],
  isAhead: (rival: Router) => boolean,
): Rule[] {
  const path = pathTestOf(router.matcher);
  const own = path ? textTestsOf(path) : [];
  const isRival = (rival: Router): boolean =>
    isAhead(rival) && implies(router.matcher, withoutPath(rival.matcher));

  // Most routers win their own shortest path, which spares the walk.
  const sample = own[0] && shortPathOf(own[0]);
  const takesSample = (rival: Router): boolean => {
    const test = pathTestOf(rival.matcher);
    return test !== undefined && isRival(rival) && accepts(test, sample ?? "");
  };
  if (sample === undefined || !routersNear(tables, sample).some(takesSample)) return [];

  const lead = leadOf(router.matcher);
  const rivals = tables
    .flatMap(({ byLead }) =>
      [...byLead].filter(([other]) => lead.startsWith(other) || other.startsWith(lead)),
    )
    .flatMap(([, routers]) => routers.filter(isRival))
    .sort((a, b) => b.priority - a.priority)
    .flatMap(({ matcher, rule }) => {
      const test = pathTestOf(matcher);
      return (test ? textTestsOf(test) : []).map((each) => ({ test: each, rule }));
    });
  const winners = own.map((test) =>
    rivalsCovering(
      test,
      rivals.map((rival) => rival.test),
    ),
  );
  if (winners.includes(undefined)) return [];
  return unique(
    winners.flatMap((positions = []) =>
      positions.flatMap((position) => rivals[position]?.rule ?? []),
    ),
  );
}
