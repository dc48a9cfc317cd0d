import type { Check } from "../define";
import { classAnnotationDeprecated } from "./class-annotation-deprecated";
import { classClaimedTwice } from "./class-claimed-twice";
import { classConflict } from "./class-conflict";
import { classMissing } from "./class-missing";
import { classNotFound } from "./class-not-found";
import { classSeveralDefaults } from "./class-several-defaults";
import { classUnclaimed } from "./class-unclaimed";

export const CLASS_CHECKS: Check[] = [
  classAnnotationDeprecated,
  classClaimedTwice,
  classConflict,
  classMissing,
  classNotFound,
  classSeveralDefaults,
  classUnclaimed,
];
