import type { Check } from "./define";

export const CHECKS: readonly Check[] = [];
