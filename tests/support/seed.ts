import fc from "fast-check";

/** The seed of every property and differential test. `vitest.config.ts` sets it from TEST_SEED. */
export const SEED = Number(process.env.TEST_SEED);

fc.configureGlobal({ seed: SEED });
