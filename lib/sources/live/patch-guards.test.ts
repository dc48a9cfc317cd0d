import { expect, test } from "vitest";
import { withAbsenceGuards } from "./patch-guards";

test("an add on a map key is guarded; list items and fields that are already tested are not", () => {
  const add = (path: string) => ({ op: "add", path, value: 1 }) as const;
  const others = [
    add("/list/0"),
    add("/list/-"),
    { op: "test", path: "/known", value: 0 },
    add("/known"),
  ] as const;
  const guarded = withAbsenceGuards([add("/map/key"), ...others]);
  expect(guarded).toEqual([
    { op: "test", path: "/map/key", value: null },
    add("/map/key"),
    ...others,
  ]);
  expect(withAbsenceGuards(guarded)).toEqual(guarded);
});
