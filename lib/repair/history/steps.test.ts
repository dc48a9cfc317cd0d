import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { patchFor } from "@/lib/snapshot/changes";
import { stored, undo } from "@/tests/support/undo";
import { inverseOf, stands } from "./steps";
import { fingerprintOf, fitChange } from "../write/writes";

const object = { kind: "Ingress", namespace: "shop", name: "cart" } as const;
const make = (spec, metadata = {}) => ({
  apiVersion: "networking.k8s.io/v1",
  kind: "Ingress",
  metadata: { name: "cart", uid: "u1", ...metadata },
  spec,
});
const write = (before, edits) => fitChange({ object, patch: patchFor(before, edits) }, before);

describe("the inverse of a patch", () => {
  const key = fc.constantFrom("name", "path", "a/b", "c~d", "e", "");
  const { map } = fc.letrec((tie) => ({
    map: fc.dictionary(key, tie("value"), { maxKeys: 4, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("x", "y", 0, 1, false),
      fc.array(tie("value"), { maxLength: 3 }),
      tie("map"),
    ),
  }));

  it("restores any object, also after a trip through the store", () => {
    fc.assert(
      fc.property(map, map, (was, is) => {
        const before = make(was);
        const written = write(before, [{ path: ["spec"], value: is }]);
        expect(stands(stored(written), written.after)).toBe(true);
        expect(undo(written, written.after)).toEqual(before);
      }),
      { numRuns: 1000 },
    );
  });

  it("takes back any edits of an Ingress's paths, and keeps what others have done since", () => {
    const rule = (host) => ({
      host,
      http: {
        paths: ["/a", "/b"].map((path) => ({
          path,
          pathType: "Prefix",
          backend: { service: { name: "web", port: { number: 80 } } },
        })),
      },
    });
    const inPath = fc
      .tuple(
        fc.nat(1),
        fc.nat(1),
        fc.constantFrom(
          [["path"], "/new"],
          [["pathType"], "Exact"],
          [["pathType"], undefined],
          [["backend", "service", "name"], "other"],
          [["backend", "service", "port"], { name: "http" }],
        ),
      )
      .map(([at, path, [field, value]]) => ({
        path: ["spec", "rules", at, "http", "paths", path, ...field],
        value: field[0] === "path" ? `${value}${path}` : value,
      }));
    const elsewhere = fc.constantFrom(
      { path: ["spec", "rules", 0, "host"], value: "new.test" },
      { path: ["spec", "tls"], value: [{ secretName: "tls" }] },
      { path: ["metadata", "annotations", "a/b"], value: "ours" },
    );
    const edits = fc.uniqueArray(fc.oneof(inPath, elsewhere), {
      minLength: 1,
      maxLength: 4,
      selector: ({ path }) => path.join(),
    });
    const since = fc.shuffledSubarray([
      ({ spec }) => spec.rules.unshift(rule("first.test")),
      ({ spec }) => spec.rules.reverse(),
      ({ spec }) => spec.rules.forEach(({ http }) => http.paths.reverse()),
      ({ spec }) => spec.rules.forEach(({ http }) => http.paths.unshift({ path: "/theirs" })),
      ({ metadata }) => (metadata.annotations = { ...metadata.annotations, theirs: "1" }),
    ]);
    fc.assert(
      fc.property(edits, since, (ours, theirs) => {
        const before = make({ rules: [rule("a.test"), rule("b.test")] });
        const written = write(before, ours);
        const editedByOthers = (object) => {
          const copy = structuredClone(object);
          for (const edit of theirs) edit(copy);
          return copy;
        };
        expect(undo(written, editedByOthers(written.after))).toEqual(editedByOthers(before));
      }),
      { numRuns: 500 },
    );
  });

  it("removes a map that it added, unless someone has put a key in it", () => {
    const before = make({});
    const written = write(before, [{ path: ["metadata", "annotations", "a/b"], value: "1" }]);
    expect(undo(written, written.after)).toEqual(before);
    expect(undo(written, make({}, { annotations: { "a/b": "1", theirs: "2" } }))).toEqual(
      make({}, { annotations: { theirs: "2" } }),
    );
  });

  const rules = (...pairs) => make({ rules: pairs.map(([host, port]) => ({ host, to: port })) });
  const repaired = write(rules(["a", 1], ["b", 1]), [
    { path: ["spec", "rules", 1, "to"], value: 2 },
  ]);

  it("follows a list item that has moved or been renamed", () => {
    expect(undo(repaired, rules(["new", 2], ["c", 2], ["b", 2]))).toEqual(
      rules(["new", 2], ["c", 2], ["b", 1]),
    );
    expect(undo(repaired, rules(["a", 1], ["renamed", 2]))).toEqual(
      rules(["a", 1], ["renamed", 1]),
    );
  });

  it("refuses when the same field was changed, its item removed, or the object replaced", () => {
    expect(undo(repaired, rules(["a", 1], ["b", 3]))).toContain("at spec.rules[1].to");
    expect(undo(repaired, rules(["a", 2]))).toContain("was changed since");
    expect(undo(repaired, make(repaired.after.spec, { uid: "u2" }))).toContain("created again");
    expect(undo(repaired, undefined)).toContain("no longer exists");
  });

  it("restores what the server dropped, unless someone has set it since", () => {
    const written = {
      ...write(make({ type: "LB", policy: "Local" }), [{ path: ["spec", "type"], value: "IP" }]),
      after: make({ type: "IP" }),
    };
    expect(undo(written, make({ type: "IP" }))).toEqual(make({ type: "LB", policy: "Local" }));
    expect(undo(written, make({ type: "IP", policy: "Own" }))).toEqual(
      make({ type: "LB", policy: "Own" }),
    );
  });
});

describe("the inverse of a create or a delete", () => {
  const content = make({ values: "a" });

  it("deletes what was created only while it holds nothing of anyone else's", () => {
    const created = stored(fitChange({ object, create: content }, undefined));
    expect(inverseOf(created, content)).toEqual({ change: { object, delete: true } });
    expect(inverseOf(created, make({ values: "a, b" })).conflict).toContain("would lose that edit");
    expect(inverseOf(created, undefined)).toEqual({});
  });

  it("creates what was deleted, without the fields that the server assigns", () => {
    const deleted = stored(fitChange({ object, delete: true }, { ...content, status: {} }));
    expect(inverseOf(deleted, undefined).change.create).toEqual({
      ...content,
      metadata: { name: "cart" },
    });
    expect(inverseOf(deleted, make({ values: "b" }, { uid: "u2" })).conflict).toContain(
      "created again",
    );
  });
});

describe("fitting a patch to a fresher object", () => {
  const original = make({});
  const annotate = write(original, [{ path: ["metadata", "annotations", "ours"], value: "1" }]);

  it("keeps a map that someone else has added, and counts as the same write", () => {
    const fitted = fitChange(annotate.change, make({}, { annotations: { theirs: "2" } }));
    expect(fitted.after.metadata.annotations).toEqual({ ours: "1", theirs: "2" });
    expect(fingerprintOf(fitted)).toEqual(fingerprintOf(annotate));
  });

  it("does not overwrite a key that someone else has set", () => {
    expect(fitChange(annotate.change, make({}, { annotations: { ours: "3" } }))).toBeUndefined();
  });

  it("tells a second append to a list from the first", () => {
    const append = write(make({ list: ["a"] }), [{ path: ["spec", "list", 1], value: "b" }]);
    expect(fingerprintOf(fitChange(append.change, append.after))).not.toEqual(
      fingerprintOf(append),
    );
  });
});
