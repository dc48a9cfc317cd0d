import { diagnose } from "@/lib/diagnosis/diagnose";
import { nameOf } from "@/lib/snapshot/refs";
import { snapshotFrom, type Recording, type Rig } from "@/tests/differential/compare";
import { controllerObjects } from "./backdrop";
import { startSite, type Served, type Site } from "./controller";
import { modelWithGuards } from "./prediction";
import { controllerScenario, type Scenario } from "./scenario";
import { createInOrder, removeAll } from "./store";

export interface ControllerRig extends Rig {
  site: Site;
  /** A generated scenario, less the Ingresses that we say would stop nginx from loading. */
  loadable(seed: number, requests: number): Scenario;
  replay(scenario: Scenario): Promise<Recording & Pick<Served, "state" | "log">>;
}

export async function startControllerRig(): Promise<ControllerRig> {
  const site = await startSite();
  const objectsOf = (scenario: Scenario) => [
    ...site.backdrop,
    ...controllerObjects(scenario),
    ...scenario.ingresses,
  ];

  function withoutBlockers(scenario: Scenario): Scenario {
    const blockers = diagnose(snapshotFrom(objectsOf(scenario)))
      .findings.filter(({ check }) => /^(nginx-reload-blocked|path-regex-invalid)$/.test(check))
      .map(({ object }) => `${object.namespace}/${object.name}`);
    const ingresses = scenario.ingresses.filter((ingress) => !blockers.includes(nameOf(ingress)));
    return blockers.length > 0 ? withoutBlockers({ ...scenario, ingresses }) : scenario;
  }

  async function replay(scenario: Scenario) {
    await createInOrder(site.cluster, scenario.ingresses);
    try {
      return await site.withController(scenario, async ({ state, log, askAll }) => {
        const reals = await askAll(state === "serving" ? scenario.probes : []);
        const answers = reals.map((real, index) => ({ probe: scenario.probes[index]!, real }));
        return { state, log, objects: objectsOf(scenario), answers };
      });
    } finally {
      await removeAll(site.cluster, scenario.ingresses);
    }
  }

  const loadable = (seed: number, requests: number) =>
    withoutBlockers(controllerScenario(seed, requests));
  return {
    site,
    loadable,
    replay,
    requestsPerScenario: 1_000,
    modelOf: modelWithGuards,
    async record(seed, requests) {
      const { state, log, ...recording } = await replay(loadable(seed, requests));
      if (state === "serving") return recording;
      throw new Error(
        `Seed ${seed}: we expected it to load, and it ${state}:\n${log.slice(-3000)}`,
      );
    },
    close: site.close,
  };
}
