import nextVitals from "eslint-config-next/core-web-vitals";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "tests/**", "e2e/**"];

const ENGINE = ["snapshot", "routing", "owners", "checks", "diagnosis"];
const USE_CASES = ["repair", "report", "admission"];
const BELOW_USE_CASES = [...ENGINE, "sources", "store"];

/** The folders of lib that each may import, beside itself and lib/shared. */
const MAY_IMPORT = {
  shared: [],
  snapshot: [],
  routing: ["snapshot"],
  owners: ["snapshot"],
  checks: ["snapshot", "routing", "owners"],
  diagnosis: ENGINE,
  sources: ["snapshot"],
  store: ["snapshot", "sources"],
  ...Object.fromEntries(USE_CASES.map((name) => [name, [...BELOW_USE_CASES, ...USE_CASES]])),
  server: [...BELOW_USE_CASES, ...USE_CASES, "cli"],
  cli: [...BELOW_USE_CASES, ...USE_CASES, "server"],
};

const NO_PLATFORM = {
  regex: "^(node:|react$|react-dom|next(/|$))",
  message: "The engine is pure, so that it also runs in a browser. Pass the data in.",
};

function restrictImports(files, patterns) {
  return {
    files: [files],
    ignores: TESTS,
    rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
  };
}

const importDirection = Object.entries(MAY_IMPORT).map(([folder, others]) => {
  const allowed = [...new Set([folder, "shared", ...others])];
  const forbidden = Object.keys(MAY_IMPORT).filter((name) => !allowed.includes(name));
  const message = `lib/${folder} may import only these folders of lib: ${allowed.join(", ")}.`;
  return restrictImports(`lib/${folder}/**`, [
    { regex: "^@/(app|components|tests|e2e|bench)/", message },
    ...forbidden.map((name) => ({ regex: `^(@/lib/|(\\.\\./)+)${name}/`, message })),
    ...(folder === "shared" || ENGINE.includes(folder) ? [NO_PLATFORM] : []),
  ]);
});

export default defineConfig(
  globalIgnores([
    ".cache",
    ".next",
    ".tools",
    "dist",
    "next-env.d.ts",
    "playwright-report",
    "test-results",
  ]),
  nextVitals.map((config) => ({ ...config, files: ["{app,components}/**/*.{ts,tsx}"] })),
  tseslint.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": [
        "error",
        {
          argsIgnorePattern: "^_",
          varsIgnorePattern: "^_",
          caughtErrorsIgnorePattern: "^_",
          destructuredArrayIgnorePattern: "^_",
        },
      ],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: TESTS,
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/explicit-module-boundary-types": "error",
    },
  },
  importDirection,
  restrictImports("components/**", [
    {
      // These two views are pure, so that a shared report can compute them in the browser.
      regex: "^(node:|@/lib/(server(?!/views/(finding|trace)$)|cli|store|sources)(/|$))",
      allowTypeImports: true,
      message: "Components run in the browser: import only types and pure helpers.",
    },
  ]),
);
