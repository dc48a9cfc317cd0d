import type { DiffResult } from "@/lib/admission/diff";
import { isHarmful, type Diff, type Difference } from "@/lib/diagnosis/diff";
import {
  describeVerdict,
  DIFFERENCE_TITLES,
  groupOf,
  witnessNotes,
} from "@/lib/diagnosis/diff/wording";
import { describeAnswer } from "@/lib/routing/trace";
import { groupBy } from "@/lib/shared/collections";
import { count } from "@/lib/shared/text";
import { styled, type Line } from "../terminal";
import { unprovenLines } from "./differences";
import { firstOf, indented, section } from "./layout";

const MOST_LISTED = 100;

function witnessLines(difference: Difference): Line[] {
  const { kind, method, url, before, after, cause } = difference;
  const notes = witnessNotes(difference);
  return [
    [`${method} ${url}`, styled("dim", notes.length > 0 ? `  ${notes.join(", ")}` : "")],
    ...indented([
      ...(kind === "route"
        ? [
            [styled("dim", "before  "), describeAnswer(before)],
            [styled("dim", "after   "), describeAnswer(after)],
          ]
        : []),
      cause,
    ]),
  ];
}

function verdictLine(diff: Diff): Line {
  const style = diff.differences.some(isHarmful) ? "red" : "yellow";
  return styled(diff.verdict === "same" ? "green" : style, describeVerdict(diff));
}

export function diffResultLines(result: Diff & Pick<DiffResult, "urls">): Line[] {
  const { differences, unproven, urls } = result;
  return [
    ...[...groupBy(differences, groupOf)].flatMap(([group, members]) =>
      section(DIFFERENCE_TITLES[group], firstOf(MOST_LISTED, members, witnessLines)),
    ),
    ...unprovenLines(unproven, MOST_LISTED),
    ...(urls ? [`Hits are out of ${count(urls.compared, "real request")}.`] : []),
    verdictLine(result),
  ];
}
