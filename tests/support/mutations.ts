import fc from "fast-check";

type Path = string[];

function pathsIn(value: unknown, path: Path = []): Path[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    [...path, key],
    ...pathsIn(inner, [...path, key]),
  ]);
}

const ODD_VALUES = [
  undefined,
  null,
  "",
  "x",
  "(",
  "__proto__",
  "a\nb",
  0,
  -1,
  1.5,
  true,
  [],
  [null],
  [[]],
  {},
  { a: null },
];

/** One of the objects with a few fields removed or set to a null, a wrong type or an odd text. */
export function mutated(
  objects: readonly unknown[],
  values: readonly unknown[] = ODD_VALUES,
): fc.Arbitrary<Record<string, unknown>> {
  const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...values)), {
    minLength: 1,
    maxLength: 3,
  });
  return fc.tuple(fc.constantFrom(...objects), edits).map(([object, chosen]) => {
    const copy = JSON.parse(JSON.stringify(object)) as Record<string, unknown>;
    for (const [choice, value] of chosen) {
      const paths = pathsIn(copy);
      const path = paths[choice % paths.length] ?? ["kind"];
      const key = path.pop() as string;
      const parent = path.reduce((inner, part) => inner[part] as Record<string, unknown>, copy);
      if (value !== undefined) parent[key] = structuredClone(value);
      else if (Array.isArray(parent)) parent.splice(Number(key), 1);
      else delete parent[key];
    }
    return copy;
  });
}
