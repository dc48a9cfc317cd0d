/** The short form in which runs are recorded. */
import { dequal } from "dequal";
import { annotationCase, type AnnotationCase } from "./annotation-cases";
import type { Facts } from "./annotation-facts";

/** By annotation, each distinct result with the values that gave it. Null stands for none. */
export type RecordedAnnotations = Record<string, (Facts & { values: (string | null)[] })[]>;

export function packAnnotations(results: Map<AnnotationCase, Facts>): RecordedAnnotations {
  const packed: RecordedAnnotations = {};
  for (const [{ name, value = null }, facts] of [...results].sort(([a], [b]) => a.id - b.id)) {
    const groups = (packed[name] ??= []);
    const same = groups.find((group) => dequal({ ...group, values: [] }, { values: [], ...facts }));
    if (same) same.values.push(value);
    else groups.push({ values: [value], ...facts });
  }
  return packed;
}

export function unpackAnnotations(packed: RecordedAnnotations): Map<AnnotationCase, Facts> {
  const rows = Object.entries(packed).flatMap(([name, groups]) =>
    groups.flatMap(({ values, ...facts }) => values.map((value) => ({ name, value, facts }))),
  );
  return new Map(
    rows.map(({ name, value, facts }, id) => [annotationCase(name, value ?? undefined, id), facts]),
  );
}
