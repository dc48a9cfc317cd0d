import { expect, it } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { app, ingress, type IngressOptions } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { previewLocally } from "./build-preview";
import { ALL_SAFE, type Preview } from "../types";

function site(name: string, host: string, fault: IngressOptions): object[] {
  return [...app(`shop/${name}`), ingress(`shop/${name}`, { host, ...fault })];
}

function previewAll(sites: object[][]): Preview {
  const snapshot = snapshotOf([nginxController(), sites]);
  const safe = diagnose(snapshot).findings.filter(({ fixes }) => fixes.some((fix) => fix.safe));
  expect(safe).toHaveLength(sites.length);
  return previewLocally(snapshot, { fix: ALL_SAFE }, { cause: "files", message: "" });
}

const changedBy = ({ changes }: Preview): string[] =>
  changes.map(({ object }) => object.name).sort();

it("leaves out a fix that is safe alone, but not together with another", () => {
  const preview = previewAll([
    site("a", "twice.test", { className: null }),
    site("b", "twice.test", { className: null }),
    site("c", "once.test", { className: null }),
    site("d", "port.test", { port: 8081 }),
  ]);
  expect(preview).toMatchObject({
    safe: true,
    introduces: [],
    warnings: [expect.stringContaining("Left out: 1 safe fix ")],
  });
  expect(changedBy(preview)).toEqual(["a", "c", "d"]);
});

it("takes fixes on one host together when they do not clash", () => {
  const preview = previewAll(
    ["a", "b"].map((name) => site(name, "one.test", { path: `/${name}`, port: 8081 })),
  );
  expect([changedBy(preview), preview.warnings]).toEqual([["a", "b"], []]);
});

it("still takes only fixes that agree when there are too many clashes to sort out", () => {
  const preview = previewAll(
    Array.from({ length: 80 }, (_, n) =>
      site(`app-${n + 10}`, `${n >> 1}.test`, { className: null }),
    ),
  );
  expect(preview.introduces).toEqual([]);
  expect(preview.warnings).toEqual([
    expect.stringContaining(`Left out: ${80 - preview.changes.length} safe fixes`),
  ]);
});

it("takes only the fixes of the findings that a search and a severity list", () => {
  const snapshot = snapshotOf([
    nginxController(),
    ["cart", "pay"].map((name) => site(name, `${name}.test`, { port: 8081 })),
  ]);
  const preview = (filter: object) =>
    previewLocally(snapshot, { fix: ALL_SAFE, ...filter }, { cause: "files", message: "" });
  expect(changedBy(preview({ q: "PAY.test" }))).toEqual(["pay"]);
  expect(changedBy(preview({ severity: "error" }))).toEqual(["cart", "pay"]);
  expect(() => preview({ severity: "info" })).toThrow("No finding has a safe fix");
});
