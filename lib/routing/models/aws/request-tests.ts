import type { Snapshot } from "@/lib/snapshot/snapshot";
import { exactly, startingWith } from "../../request-tests";
import type { Condition, HostTests, TextTest } from "../../request-tests";
import { loadBalancersFor } from "./load-balancer";
import { namesHost, regexOf } from "./match";
import { allRulesOf } from "./member";
import type { AlbCondition, AlbRule, Pattern } from "./rules";

function pathTest(pattern: Pattern): TextTest {
  const [, stem, star] = ("glob" in pattern && /^([^*?]*)(\*?)$/.exec(pattern.glob)) || [];
  if (stem === undefined) return { is: "re2", text: regexOf(pattern) };
  return star ? startingWith(stem) : exactly(stem);
}

function conditionsOf(condition: AlbCondition): Condition[] {
  const anyCase = (pattern: Pattern): TextTest => ({ is: "re2", text: `(?i)${regexOf(pattern)}` });
  switch (condition.on) {
    case "method":
      return condition.anyOf.map((value) => ({ on: "method", value }));
    case "header":
      return condition.anyOf.map((each) => ({
        on: "header",
        name: condition.name,
        test: anyCase(each),
      }));
    case "query":
      return condition.anyOf.map(({ key = "key", value }) => ({
        on: "query",
        name: key,
        test: anyCase({ glob: value }),
      }));
    default:
      return [];
  }
}

function whyUnproven({ conditions, unseen }: AlbRule): string | undefined {
  const isOpen = conditions.some(
    (each) =>
      each.on === "source-ip" ||
      (each.on === "host" && (each.anyOf.length > 1 || each.anyOf.some((one) => "regex" in one))) ||
      (each.on === "query" && each.anyOf.some(({ key = "*" }) => /[*?]/.test(key))),
  );
  return isOpen ? "A rule has a condition on addresses, further hosts or any query key." : unseen;
}

export function albRequestTests(snapshot: Snapshot, host: string): HostTests {
  const balancers = loadBalancersFor(snapshot, host);
  const listeners = balancers.flatMap((balancer) => balancer.listeners);
  const rules = balancers
    .flatMap(({ members }) => members)
    .flatMap(allRulesOf)
    .filter(
      ({ conditions }) =>
        conditions.every(({ on }) => on !== "host") || namesHost(conditions, host),
    );
  return {
    rules: rules.map(({ conditions, action, rewrite, rule }) => ({
      rule,
      paths: conditions.flatMap((each) => (each.on === "path" ? each.anyOf.map(pathTest) : [])),
      conditions: conditions.flatMap(conditionsOf),
      rewrite:
        action.type === "redirect" ? JSON.stringify(action) : rewrite && JSON.stringify(rewrite),
    })),
    listeners: listeners.map(({ port, protocol }) => ({
      scheme: protocol === "HTTPS" ? "https" : "http",
      port,
    })),
    unproven: rules.map(whyUnproven).find(Boolean),
  };
}
