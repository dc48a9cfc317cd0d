import { flatMap } from "@/lib/shared/collections";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { toBytes } from "../../bytes";
import {
  exactly,
  FORWARDED_SCHEME,
  startingWith,
  type Condition,
  type HostTests,
  type OtherHost,
  type RuleTests,
  type TextTest,
} from "../../request-tests";
import { canaryPlan, type Canary } from "./canary";
import { hasCertificate, otherNames, selectServer } from "./hosts";
import { rewrites, type Location } from "./locations";
import { appRootOf } from "./redirects";
import type { Server } from "./server";
import { configFlag, type NginxController } from "./settings";
import { upstreamName } from "./upstreams";

export function patternTestOf({ path }: Location): TextTest {
  return { is: "pcre", text: `^${path}` };
}

function pathTestsOf(server: Server, location: Location): TextTest[] {
  if (server.regexCause) return [patternTestOf(location)];
  const { path, exact } = location;
  const own: TextTest = { is: exact ? "exact" : "prefix", text: path };
  // nginx redirects to a final slash.
  return path.length > 1 && path.endsWith("/")
    ? [own, { is: "exact", text: path.slice(0, -1) }]
    : [own];
}

function canaryConditions({ owner }: Location, canary: Canary | undefined): Condition[] {
  if (!canary?.policy) return [];
  const [header, value, pattern, cookie] = [
    "header",
    "header-value",
    "header-pattern",
    "cookie",
  ].map((name) => canary.policy?.values.get(`canary-by-${name}`));
  const choices = [exactly("always"), exactly("never")];
  const headerTests: TextTest[] =
    value !== undefined
      ? [exactly(value)]
      : pattern !== undefined
        ? [{ is: "pcre", text: `(?-i)${toBytes(pattern)}` }]
        : choices;
  const session =
    owner?.values.get("affinity") === "cookie"
      ? (owner.values.get("session-cookie-name") ?? "INGRESSCOOKIE")
      : undefined;
  const on = (
    part: "header" | "cookie",
    name: string | undefined,
    tests: TextTest[],
  ): Condition[] => (name ? tests.map((test) => ({ on: part, name, test })) : []);
  return [
    ...on("header", header?.replaceAll("_", "-"), headerTests),
    ...on("cookie", cookie, choices),
    ...on("cookie", session, [startingWith("")]),
  ];
}

function rewriteOf(location: Location): string | undefined {
  const { owner, path, target } = location;
  const redirect =
    owner?.values.get("temporal-redirect") ?? owner?.values.get("permanent-redirect");
  if (redirect) return `nginx redirect ${redirect}`;
  return rewrites(location) ? `nginx rewrite ${path} ${target}` : undefined;
}

const BUILT_IN_PATHS: RuleTests = { paths: ["/healthz", "/nginx_status"].map(startingWith) };

export function nginxRequestTests(
  snapshot: Snapshot,
  controller: NginxController,
  host: string,
): HostTests {
  const { settings, assumptions } = controller;
  const unproven = settings.certain ? undefined : assumptions[0];
  const shared = configFlag(settings, "use-forwarded-headers") ? [FORWARDED_SCHEME] : [];
  const choice = selectServer(snapshot, controller, host);
  if (choice.state !== "server") return { rules: shared, unproven };

  const { server } = choice;
  const { byPrimary } = canaryPlan(snapshot, controller);
  const rules = flatMap(server.locations, (location): RuleTests[] => {
    const backend = byPrimary.size > 0 ? location.rule?.backend : undefined;
    const conditions = canaryConditions(location, backend && byPrimary.get(upstreamName(backend)));
    return [
      {
        paths: pathTestsOf(server, location),
        conditions,
        rewrite: rewriteOf(location),
        rule: location.rule,
      },
    ];
  });
  if (appRootOf(server)) rules.push({ paths: [exactly("/")] });
  if (server.host === "") rules.push(BUILT_IN_PATHS);
  return {
    rules: [...shared, ...rules],
    lacksCertificate:
      !settings.hasDefaultCertificate &&
      !server.passthrough &&
      hasCertificate(snapshot, controller, server, host) === false,
    unproven,
  };
}

export function nginxOtherHosts(snapshot: Snapshot, controller: NginxController): OtherHost[] {
  const { aliases, wwwTwins } = otherNames(snapshot, controller);
  return [...aliases, ...wwwTwins].flatMap(([name, of]): OtherHost[] => {
    if (name.startsWith("~")) return [{ name, of, pattern: { is: "pcre", text: name.slice(1) } }];
    const names = name.startsWith(".") ? [name.slice(1), `*${name}`] : [name];
    return names.map((each) => ({ name: each, of }));
  });
}
