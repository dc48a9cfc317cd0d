import { expect, test } from "vitest";
import { SHAPES } from "@/lib/snapshot/objects";
import { metadata } from "@/lib/snapshot/shapes/common";
import { parseProtobuf } from "./protobuf";
import { LIST_LAYOUTS } from "./protobuf-layouts";

const under = (name, paths) => [name, ...paths.map((path) => `${name}.${path}`)];

function shapePaths(shape) {
  const fieldsOf = ({ def }) =>
    def.innerType || def.element ? fieldsOf(def.innerType ?? def.element) : (def.shape ?? {});
  return Object.entries(shape).flatMap(([name, schema]) =>
    under(name, shapePaths(fieldsOf(schema))),
  );
}

function layoutPaths(layout) {
  return Object.values(layout).flatMap(({ name, type, inline }) => {
    const inner = typeof type === "object" ? layoutPaths(type) : [];
    return inline ? inner : under(name, inner);
  });
}

/** Shapes are shared, so they name some fields that these kinds do not have. */
const NOT_IN_KIND = /(tcpSocket|grpc)\.(path|scheme)$|^status\.(\w+NumberScheduled|numberReady)$/;

test.each(Object.keys(LIST_LAYOUTS))("every field that is kept of a %s is decoded", (kind) => {
  const decoded = layoutPaths(LIST_LAYOUTS[kind][2].type);
  const kept = shapePaths({ metadata, ...SHAPES[kind] }).filter((path) => !NOT_IN_KIND.test(path));
  expect(kept).toContain("metadata.ownerReferences.kind");
  expect(kept.filter((path) => !decoded.includes(path))).toEqual([]);
});

test("a reply that is cut short is never taken for a shorter list", () => {
  const item = [0x12, 5, 0x0a, 3, 0x0a, 1, 0x61];
  const reply = Buffer.from([...Buffer.from("k8s\0"), 0x12, 14, ...item, ...item]);
  expect(parseProtobuf(reply, LIST_LAYOUTS.Pod).items).toHaveLength(2);
  for (let length = 0; length < reply.length; length++)
    expect(parseProtobuf(reply.subarray(0, length), LIST_LAYOUTS.Pod)).toBeUndefined();
});
