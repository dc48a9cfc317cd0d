import { groupBy } from "@/lib/shared/collections";
import type { CheckInfo } from "./types";

const INTRODUCTION = `# Checks

<!-- Generated from lib/checks. After changing a check, run: npm run docs -->

Error is broken now, warning will break or silently does nothing, and info is advice. Each entry
gives the worst severity that its check reports. The dashboard shows the same reference under Checks.

To silence a finding, list its check id or its own id in the object's \`ingress-doctor/ignore\`
annotation, separated by commas, or pass \`--ignore ID\`. Silenced findings are still counted, and
\`--show-silenced\` lists them.

Services are checked only when a route, a controller or an admission webhook uses them, except that
every pending LoadBalancer is reported. Matters of taste, such as named ports, Service types,
traffic policies and replica counts, are not checked. Nor are DNS, the network plugin's own policies and private keys.`;

export function renderReference(checks: readonly CheckInfo[]): string {
  const families = [...groupBy(checks, ({ family }) => family)].flatMap(([family, members]) => [
    `## ${family}`,
    ...members.map(
      ({ id, title, severity, description, remedy }) =>
        `### \`${id}\`\n\n**${title}** (${severity}). ${description}\n\nRemedy: ${remedy}`,
    ),
  ]);
  return `${[INTRODUCTION, ...families].join("\n\n")}\n`;
}
