import type { Random } from "./random";

export const HOSTS = [
  "a.test",
  "a.test",
  "a.test",
  "b.test",
  "www.c.test",
  "*.w.test",
  "x.w.test",
  undefined,
];

export const ALIASES = [
  "alias.test",
  "alias.test,b.test",
  "alias.test, other.test",
  "*.alias.test",
];

const OTHER_HOSTS = [
  "A.Test",
  "a.test.",
  "www.a.test",
  "www.b.test",
  "c.test",
  "y.w.test",
  "y_z.w.test",
  "deep.y.w.test",
  "w.test",
  "alias.test",
  "other.test",
  "x.alias.test",
  "x.y.alias.test",
  "none.test",
];

export const PLAIN_PATHS = [
  "/",
  "/",
  "/app",
  "/app/",
  "/app/v1",
  "/api",
  "/api/v1/",
  "/API",
  "/apple",
  "/docs",
  "/a.b",
  "/a-b_c",
  "/x/y",
  "/v1",
];

const SEGMENTS = [
  "app",
  "api",
  "v1",
  "v22",
  "docs",
  "x",
  "y",
  "aaa",
  "ab",
  "123",
  "App",
  "API",
  "a.b",
  "aXb",
  "img.png",
  "main.CSS",
];

const ODD_SEGMENTS = [
  "",
  ".",
  "..",
  "%2e",
  "%2E%2e",
  "%61pp",
  "a%20b",
  "a+b",
  "a%2Bb",
  "x%2Fy",
  "x%2fy",
  "%3F",
  "%23",
  "%25",
  "%2525",
  "caf%C3%A9",
  "caf%c3%a9",
  "%FF",
  "a;b=c",
  "a%3Bb",
  "a:b",
  "@me",
  "%40",
  "a,b",
  "(x)",
  "*",
  "!'",
  "[1]",
  "a|b",
  "%7C",
  "%5C",
  "{id}",
  "^",
  "$1",
  "~u",
  "%7Eu",
  "a=b&c",
  "x%0A",
  "%00",
  "%zz",
  "%",
];

const QUERIES = ["?", "?a=1", "?a=1&b=2", "?q=a%20b+c", "?a=1;b=2", "?to=/x/", "?a=%2f", "?a?b"];

function pathOf(random: Random, stem: string): string {
  let path = random.chance(80) ? stem : "";
  if (random.chance(8)) path += random.pick(["x", "s", "1", ".html", "%2F"]);
  if (random.chance(6)) path = path.toUpperCase();
  if (random.chance(8)) path = path.replace(/\/$/, "");
  if (random.chance(5)) path = `/${random.pick(["", ".", "x/..", "..", "x"])}${path}`;
  for (const segment of random
    .times(0, 3, () => random.pick(random.chance(30) ? ODD_SEGMENTS : SEGMENTS))
    .slice(random.below(2))) {
    path += `${path.endsWith("/") && random.chance(90) ? "" : "/"}${segment}`;
  }
  if (random.chance(15)) path += "/";
  return path.startsWith("/") ? path : `/${path}`;
}

/** A URL that is usually on or near one of the rules, and often awkward. */
export function urlNear(random: Random, rules: { host?: string; path?: string }[]): string {
  const rule = rules.length > 0 ? random.pick(rules) : {};
  const host = random.chance(80)
    ? (rule.host?.replace("*", "y") ?? "none.test")
    : random.pick(OTHER_HOSTS);
  const stem = /^[\w/.-]*/.exec(rule.path ?? "")?.[0] ?? "";
  const scheme = random.chance(25) ? "https" : "http";
  const port = random.chance(4) ? ":8081" : "";
  return `${scheme}://${host}${port}${pathOf(random, stem)}${random.chance(25) ? random.pick(QUERIES) : ""}`;
}
