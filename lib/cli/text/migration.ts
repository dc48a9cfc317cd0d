import { describeHost } from "@/lib/diagnosis/diff/wording";
import type { MigratedHost, MigrationPlan } from "@/lib/migrate";
import { count } from "@/lib/shared/text";
import { describeRef } from "@/lib/snapshot/refs";
import { styled, type Line } from "../terminal";
import { indented, section } from "./layout";

const STYLES = { blocked: "red", differs: "yellow", exact: "green" } as const;
const STATES = Object.keys(STYLES) as MigratedHost["state"][];

function hostLines({ host, state, reasons, steps, gateway }: MigratedHost): Line[] {
  return [
    [
      styled(STYLES[state], state.padEnd(9)),
      describeHost(host),
      styled("dim", gateway ? `  ${describeRef(gateway)}` : ""),
    ],
    ...indented([...reasons, ...steps.map((step) => `To do: ${step}`)]),
  ];
}

/** Files without `--complete` leave every host unproven for one long reason, which is said once. */
function withoutRepeats(hosts: readonly MigratedHost[]): MigratedHost[] {
  const firstWith = new Map<string, string>();
  return hosts.map((each) => ({
    ...each,
    reasons: each.reasons.map((reason) => {
      if (!reason.startsWith("Not proven")) return reason;
      const first = firstWith.get(reason);
      if (first) return `Not proven, for the same reason as ${first}.`;
      firstWith.set(reason, each.host || "any other host");
      return reason;
    }),
  }));
}

/** The proof, worst hosts first. */
export function migrationLines(plan: MigrationPlan, isExact: boolean): Line[] {
  const { target, hosts, objects, differences, notes } = plan;
  if (hosts.length === 0)
    return [
      "No Ingress in sight is served by ingress-nginx, so there is nothing to convert.",
      ...notes,
    ];
  const byState = STATES.map((state) => hosts.filter((host) => host.state === state));
  const totals = STATES.map((state, index) => `${byState[index]?.length} ${state}`).reverse();
  const routesDiffer = differences.some(({ kind, inherent }) => kind === "route" && !inherent);
  return [
    styled("bold", `From ingress-nginx to ${target}`),
    ...indented(withoutRepeats(byState.flat()).flatMap(hostLines)),
    "",
    ...section(
      "Between these two proxies, whatever the routes",
      differences.filter(({ inherent }) => inherent).map(({ cause }) => cause),
    ),
    ...section("Notes", notes),
    `${count(hosts.length, "host")}: ${totals.join(", ")}. ${count(objects.length, "object")} to apply.${routesDiffer && !isExact ? " --exact keeps more of nginx's quirks." : ""}`,
  ];
}
