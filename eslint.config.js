import { readdirSync } from "node:fs";
import nextVitals from "eslint-config-next/core-web-vitals";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "tests/**", "e2e/**"];

const ENGINE = [
  "snapshot",
  "route-kinds",
  "routing",
  "owners",
  "checks",
  "diagnosis",
  "symptoms",
  "migrate",
];
const USE_CASES = ["repair", "report", "admission", "probe"];
const BELOW_USE_CASES = [...ENGINE, "sources", "store"];

/** The folders of lib that each may import, beside itself and lib/shared. */
const MAY_IMPORT = {
  shared: [],
  snapshot: [],
  "route-kinds": ["snapshot"],
  routing: ["snapshot", "route-kinds"],
  owners: ["snapshot", "route-kinds"],
  checks: ["snapshot", "route-kinds", "routing", "owners"],
  diagnosis: ["snapshot", "route-kinds", "routing", "owners", "checks"],
  symptoms: ENGINE,
  migrate: ENGINE,
  sources: ["snapshot", "route-kinds"],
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

const MODELS = readdirSync(new URL("lib/routing/models", import.meta.url)).filter(
  (name) => !name.includes("."),
);

/** Of a controller model's folder, others may import only the index. */
function hideModels(files, own) {
  const names = MODELS.filter((name) => name !== own).join("|");
  const patterns = [
    {
      regex: `(^|/)models/(${names})/`,
      message: "This is a model's internals. Use the registry, or the index of the model's folder.",
    },
  ];
  if (files[0].startsWith("lib/routing/models/"))
    patterns.push({ ...patterns[0], regex: `^(\\.\\./)+(${names})/` });
  return { files, ignores: TESTS, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

const modelPrivacy = [
  hideModels(["{app,components,lib}/**/*.{ts,tsx}"]),
  ...MODELS.flatMap((name) => [
    hideModels([`lib/routing/models/${name}/**/*.ts`], name),
    hideModels([`lib/checks/${name}/**/*.ts`], name),
  ]),
];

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
  {
    files: TESTS,
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "Property[key.name='seed'] > Literal",
          message: "Pass no seed, so that TEST_SEED decides it. See tests/support/seed.ts.",
        },
      ],
    },
  },
  importDirection,
  modelPrivacy,
  restrictImports("components/**", [
    {
      // These two views are pure, so that a shared report can compute them in the browser.
      regex: "^(node:|@/lib/(server(?!/views/(finding|trace)$)|cli|store|sources)(/|$))",
      allowTypeImports: true,
      message: "Components run in the browser: import only types and pure helpers.",
    },
  ]),
);
