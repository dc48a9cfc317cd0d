import type { NextConfig } from "next";

process.env.NEXT_TELEMETRY_DISABLED = "1";

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: import.meta.dirname,
  poweredByHeader: false,
  devIndicators: false,
  // Compression would hold back server-sent notices.
  compress: false,
  images: { unoptimized: true },
  // `npm test` runs tsc and ESLint, so a first `npm start` need not wait for them.
  typescript: { ignoreBuildErrors: true },
  agentRules: false,
  // Loading every route at the start would delay the first page.
  experimental: { agentUpgrade: false, agentFeedback: false, preloadEntriesOnStart: false },
};

export default config;
