import { hostsOf } from "@/lib/route-kinds";
import { aliasingIngresses } from "@/lib/route-kinds/ingress/lookups";
import { flatMap, unique } from "@/lib/shared/collections";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { defineControllerQuery } from "../../controller-query";
import { listenersOf } from "../../gateway-api";
import { patternProblem } from "../../go/regexp";
import {
  exactly,
  FORWARDED_SCHEME,
  startingWith,
  type Condition,
  type HostTests,
  type SchemeAndPort,
  type OtherHost,
  type RuleTests,
  type TextTest,
} from "../../request-tests";
import { describeRule } from "../../rules";
import { servicePortsOf } from "./config/entry-points";
import type { Traefik } from "./config/settings";
import { allActionsOf, joins, load, type LoadedRouter } from "./loading";
import { accepts, evaluate, testsIn, type Test } from "./matcher";
import type { Action } from "./middlewares/actions";
import { traefikGatewaysOf } from "./providers/gateway/listeners";
import { aliasesOf, isOn } from "./providers/nginx/annotations";
import type { Router } from "./routers";
import { tableOf, tablesFor } from "./table";

const EITHER = { unknown: "It depends on the request." };

/** Any method but GET gets another status from a redirect. */
const NOT_GET: Condition = { on: "method", value: "POST" };

const searching = (text: string): TextTest[] => (patternProblem(text) ? [] : [{ is: "re2", text }]);

/** A text passes the test if it passes one of these. */
export function textTestsOf({ kind, value }: Test): TextTest[] {
  if (kind === "regex") return searching(value);
  if (kind === "segments") return [exactly(value), startingWith(`${value}/`)];
  return [kind === "prefix" ? startingWith(value) : exactly(value)];
}

function conditionsOf(test: Test): Condition[] {
  const { on, name = "", value } = test;
  if (on === "method") return [{ on, value }];
  return on === "header" || on === "query"
    ? textTestsOf(test).map((each) => ({ on, name, test: each }))
    : [];
}

/** What decides whether the action does anything. `origins` are what a URL here can start with. */
function triggersOf(action: Action, origins: readonly string[]): TextTest[] {
  switch (action.type) {
    case "stripPrefix":
      return action.prefixes.flatMap((prefix) => [
        exactly(prefix),
        startingWith(prefix),
        startingWith(`${prefix}/`),
      ]);
    case "stripPrefixRegex":
      return action.patterns.flatMap((pattern) => searching(`^(?:${pattern})`));
    case "replacePathRegex":
      return searching(action.pattern);
    case "rewriteTarget":
      return searching(`(?i)${action.pattern.trim()}`);
    case "redirectRegex":
      return origins.flatMap((after) =>
        searching(action.pattern).map((test) => ({ ...test, after })),
      );
    case "appRoot":
      return [exactly("/")];
    default:
      return [];
  }
}

const onlyRedirects = ({ type }: Action): boolean => /^redirect|Redirect$|^appRoot$/.test(type);

function whyTriggersIncomplete(
  { destinations }: LoadedRouter,
  changing: Action[],
): string | undefined {
  const firstRewrite = changing.findIndex((action) => !onlyRedirects(action));
  const later = firstRewrite < 0 ? [] : changing.slice(firstRewrite + 1);
  if (later.some((action) => triggersOf(action, [""]).length > 0))
    return "a Middleware tests a path that an earlier one has changed";
  if (
    changing.some((action) => action.type === "redirectRegex" && /\\\?[^.]|=/.test(action.pattern))
  )
    return "a redirect tests the query";
  return destinations.length > 1 && destinations.some(({ actions }) => actions.length > 0)
    ? "the backends have Middlewares of their own"
    : undefined;
}

function routerTests(
  snapshot: Snapshot,
  traefik: Traefik,
  router: Router,
  origins: readonly string[],
): RuleTests[] {
  const { settings } = traefik;
  const tests = testsIn(router.matcher);
  const paths = flatMap(tests, (test) => (test.on === "path" ? textTestsOf(test) : []));
  const needsPath = evaluate(router.matcher, ({ on }) => on !== "path" && EITHER) === false;
  const where = needsPath ? paths : [];
  const rules: RuleTests[] = [
    { paths },
    { paths: where, conditions: flatMap(tests, conditionsOf) },
  ];

  const own = settings.entryPoints.filter(
    (each) => each.middlewares.length > 0 && joins(router, each),
  );
  for (const entryPoint of [undefined, ...own]) {
    const loaded = load(snapshot, settings, router, entryPoint);
    const changing =
      "dropped" in loaded ? [] : allActionsOf(loaded).filter(({ type }) => type !== "guard");
    if ("dropped" in loaded || changing.length === 0) continue;
    const effects = changing.map(({ label: _label, object: _object, ...effect }) => effect);
    const why = whyTriggersIncomplete(loaded, changing);
    rules.push(
      {
        paths: where,
        conditions: changing.some((action) => "byMethod" in action) ? [NOT_GET] : [],
        rewrite: JSON.stringify([traefik.version, entryPoint?.name, effects]),
        rule: router.rule,
        unproven: why && `In ${router.rule ? describeRule(router.rule) : router.text}, ${why}.`,
      },
      { paths: flatMap(changing, (action) => triggersOf(action, origins)) },
    );
  }
  return rules;
}

const otherListeners = defineControllerQuery(
  "traefik-other-ports",
  () => "",
  (snapshot: Snapshot, { settings: { entryPoints, exposure } }: Traefik): SchemeAndPort[] =>
    unique([
      ...entryPoints.flatMap((each) => servicePortsOf(snapshot, exposure, each)),
      ...(exposure?.ports ?? []).flatMap(({ hostPort }) => hostPort ?? []),
      ...(exposure?.hostNetwork ? entryPoints.flatMap(({ port }) => port ?? []) : []),
    ])
      .filter((port) => port !== 80 && port !== 443)
      .flatMap((port) => (["http", "https"] as const).map((scheme) => ({ scheme, port }))),
);

function entryPointTests({ settings }: Traefik): RuleTests[] {
  return settings.entryPoints.flatMap(({ redirect, trusts }): RuleTests[] => [
    ...(redirect ? [{ paths: [], conditions: [NOT_GET] }] : []),
    ...(redirect?.sparesAcme ? [{ paths: [startingWith("/.well-known/acme-challenge/")] }] : []),
    ...(trusts === "everyone" ? [FORWARDED_SCHEME] : []),
  ]);
}

export function traefikRequestTests(snapshot: Snapshot, traefik: Traefik, host: string): HostTests {
  const listeners = otherListeners(snapshot, traefik);
  const origins = [
    `http://${host}`,
    `https://${host}`,
    ...listeners.map(({ scheme, port }) => `${scheme}://${host}:${port}`),
  ];
  const routers = flatMap(tablesFor(snapshot, traefik, host), (table) => table.routers).filter(
    ({ matcher }) =>
      evaluate(matcher, (test) => (test.on === "host" ? accepts(test, host) : EITHER)),
  );
  return {
    rules: [
      ...entryPointTests(traefik),
      ...flatMap(routers, (router) => routerTests(snapshot, traefik, router, origins)),
    ],
    listeners,
    unproven: traefik.settings.certain ? undefined : traefik.assumptions[0],
  };
}

function nginxAliases(snapshot: Snapshot): OtherHost[] {
  return aliasingIngresses(snapshot).items.flatMap((ingress) =>
    hostsOf(ingress).flatMap((of) => {
      const twins =
        of && isOn(ingress, "from-to-www-redirect") ? [`www.${of}`, of.replace(/^www\./, "")] : [];
      return [...aliasesOf(ingress), ...twins]
        .filter((name) => /^(\*\.)?[\w.-]+$/.test(name))
        .map((name) => ({ name: name.toLowerCase(), of }));
    }),
  );
}

export function traefikOtherHosts(snapshot: Snapshot, traefik: Traefik): OtherHost[] {
  const tested = tableOf(snapshot, traefik, "")
    .routers.flatMap(({ matcher }) => testsIn(matcher))
    .filter(({ on }) => on === "host");
  const gateways = traefik.settings.gateway
    ? [...traefikGatewaysOf(snapshot, traefik).gateways.values()]
    : [];
  return [
    ...(traefik.settings.nginx ? nginxAliases(snapshot) : []),
    ...tested.flatMap(({ kind, value: name }): OtherHost[] =>
      kind === "regex" ? searching(name).map((pattern) => ({ name, pattern })) : [{ name }],
    ),
    ...gateways
      .flatMap(({ ref }) => listenersOf(snapshot, ref).items)
      .flatMap(({ hostname }) => (hostname ? { name: hostname } : [])),
  ];
}
