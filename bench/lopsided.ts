import { writeFileSync } from "node:fs";
import path from "node:path";
import { namespacesOf, objectsOf, type Shape } from "./apps";
import { assertPlantedFaults, check } from "./commands";
import { BENCH_FOLDER } from "./kept-cluster";
import { compare } from "./measure";
import { findingsP95, previewMedian, traceP95 } from "./pages";
import { startDashboard } from "./servers";
import { duration, memory, printTable, times } from "./table";

const SHAPES: Record<string, Shape> = {
  "2,000 Ingresses on one host": {
    apps: 2000,
    appsPerNamespace: 50,
    sharedHost: "www.example.com",
  },
  "5,000 Services in one namespace": { apps: 5000, appsPerNamespace: 5000 },
  "50,000 Pods in one namespace": { apps: 1000, appsPerNamespace: 1000, podsPerApp: 50 },
};

function asFiles(shape: Shape, name: string): string[] {
  const file = path.join(BENCH_FOLDER, `${name}.json`);
  writeFileSync(
    file,
    JSON.stringify({
      apiVersion: "v1",
      kind: "List",
      items: [...namespacesOf(shape), ...objectsOf(shape)],
    }),
  );
  return ["-f", file, "--complete"];
}

/** Read from files, which leaves out the API server and so shows the engine's own growth. */
export async function printLopsided(): Promise<void> {
  const rows: string[][] = [];
  for (const [name, shape] of Object.entries(SHAPES)) {
    const flags = asFiles(shape, "lopsided");
    const { fifth, whole } = await compare(3, {
      fifth: check(...asFiles({ ...shape, apps: shape.apps / 5 }, "lopsided-fifth")),
      whole: check(...flags),
    });
    assertPlantedFaults(shape);
    const dashboard = await startDashboard("files", flags);
    const pages = [
      await findingsP95(dashboard),
      await traceP95(dashboard, shape),
      await previewMedian(dashboard),
    ];
    await dashboard.program.stop();
    rows.push([
      name,
      duration(whole.ms),
      times(whole.ms / fifth.ms),
      memory(whole.mb),
      ...pages.map(duration),
    ]);
  }
  printTable(
    "Lopsided clusters",
    [
      "Shape",
      "`check -f`",
      "Against a fifth the size",
      "Peak memory",
      "Findings, p95",
      "Trace, p95",
      "Preview",
    ],
    rows,
  );
}
