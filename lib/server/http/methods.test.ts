import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { onlyMethods } from "./methods";

const ROUTES = readdirSync("app/api", { recursive: true, encoding: "utf8" }).filter(
  (file) => file.endsWith("route.ts") && !file.startsWith("[...unknown]"),
);

test.each(ROUTES)("%s refuses exactly the methods that it does not take", (file) => {
  const source = readFileSync(`app/api/${file}`, "utf8");
  const taken = [...source.matchAll(/^export const ([A-Z]+) =/gm)].map(([, method]) => method);
  const [, refused = "", declared = ""] =
    /^export const \{(.*)\} = onlyMethods\((.*)\)/m.exec(source) ?? [];
  const methodsIn = (text: string) => text.match(/[A-Z]+/g) ?? [];
  expect(methodsIn(declared).sort()).toEqual(taken.sort());
  expect([...taken, ...methodsIn(refused)].sort()).toEqual(Object.keys(onlyMethods()).sort());
});

test("OPTIONS and a refusal both list what the route takes", () => {
  const { OPTIONS, PUT } = onlyMethods("GET", "POST");
  const request = new Request("http://127.0.0.1/api/x", { method: "PUT" });
  expect([OPTIONS(request).status, PUT(request).status]).toEqual([204, 405]);
  for (const answer of [OPTIONS, PUT])
    expect(answer(request).headers.get("allow")).toBe("GET, HEAD, OPTIONS, POST");
});
