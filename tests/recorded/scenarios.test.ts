import { test } from "vitest";
import { readRecorded, recordedScenarios } from "../support/recordings";
import { expectPredicted } from "../support/replay";

test.each(recordedScenarios())("predicts what %s did in %s", (program, name) => {
  expectPredicted(readRecorded(program, "background"), readRecorded(program, name));
});
