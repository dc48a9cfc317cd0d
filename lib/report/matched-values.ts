/** The values with which routes compare a header or a query. Such a value is often a key. */
import { isRoute } from "@/lib/route-kinds";
import {
  callsIn,
  matcherNamed,
  parseRule,
  type Call,
} from "@/lib/route-kinds/ingress-route/syntax";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { SWITCH } from "@/lib/shared/credentials";
import { redactUrlsIn, type WordFilter } from "@/lib/shared/urls";
import type { KubeObject } from "@/lib/snapshot/objects";
import { valueAt } from "@/lib/snapshot/refs";
import type { RequestTarget, Snapshot } from "@/lib/snapshot/snapshot";
import type { ValueMatch } from "./format";

const WORD = /[\p{L}\p{N}]+/gu;

/** Beside words, what a pattern is made of: escapes, classes, counts and flags. */
const WORD_OR_SYNTAX =
  /\\+(?:[pP]\{\w+\}|[a-zA-Z])|\[[^\]]{1,24}\]|\{[\d,]+\}|\(\?[a-zA-Z]+[:)]|([\p{L}\p{N}]+)/gu;

const ROUTING_NAME =
  /^(x-)?((api|app)-)?(version|canary|env|environment|stage|variant|ring|track|region|lang|content-type|accept(-language)?|upgrade|connection|user-agent|forwarded-(proto|port))$/i;
const PLAIN_WORD = /^(\p{Lu}?\p{Ll}{1,15}|v?\d{1,4})$/u;

function isHarmless({ name, value }: ValueMatch): boolean {
  return (
    SWITCH.test(value) ||
    (ROUTING_NAME.test(name) && (value.match(WORD) ?? []).every((word) => PLAIN_WORD.test(word)))
  );
}

/** With the offsets of each value in the rule's text. A matcher that Traefik lacks may be a slip for one of these. */
function matchesInCall(call: Call, rule: string): (ValueMatch & { start: number; end: number })[] {
  if (/^(Host|Path|Method|ClientIP)/.test(matcherNamed(call.name) ?? "")) return [];
  const type = call.name.startsWith("Query") ? "query" : "header";
  return call.arguments.flatMap(({ start, end }, position) => {
    const text = rule.slice(start + 1, end - 1);
    // Version 2 of the syntax writes a parameter as `name=value`.
    const isPair = type === "query" && call.arguments[0]?.value.includes("=");
    const isName = !isPair && position % 2 === 0 && /^[\w.-]*$/.test(text);
    if (isName && (type === "query" || position + 1 < call.arguments.length)) return [];
    const skipped = isPair ? text.indexOf("=") + 1 : 0;
    return {
      type,
      name: isPair
        ? text.slice(0, Math.max(skipped - 1, 0))
        : (call.arguments[position - 1]?.value ?? ""),
      value: text.slice(skipped),
      isRegex: call.name.endsWith("Regexp"),
      start: start + 1 + skipped,
      end: end - 1,
    };
  });
}

/** Calls `visit` for each value. With `write`, what it returns takes the value's place. */
function visitValues(route: KubeObject, visit: (match: ValueMatch) => string, write = false): void {
  if (route.kind === "HTTPRoute" || route.kind === "GRPCRoute") {
    for (const match of (route.spec?.rules ?? []).flatMap(({ matches = [] }) => matches)) {
      const query = valueAt(match, ["queryParams"]) as typeof match.headers;
      for (const [type, items = []] of [
        ["header", match.headers],
        ["query", query],
      ] as const)
        for (const item of items) {
          const { name, value } = item;
          const text = visit({ type, name, value, isRegex: item.type === "RegularExpression" });
          if (write) item.value = text;
        }
    }
  } else if (route.kind === "IngressRoute") {
    for (const written of route.spec?.routes ?? []) {
      const rule = written.match ?? "";
      const parsed = parseRule(rule);
      if (parsed.state !== "parsed") continue;
      let [text, copied] = ["", 0];
      for (const call of callsIn(parsed.expression))
        for (const { start, end, ...match } of matchesInCall(call, rule)) {
          text += rule.slice(copied, start) + visit(match);
          copied = end;
        }
      if (write && written.match) written.match = text + rule.slice(copied);
    }
  }
}

function matchesIn(routes: readonly KubeObject[]): ValueMatch[] {
  const found: ValueMatch[] = [];
  for (const route of routes)
    visitValues(route, (match) => {
      found.push(match);
      return match.value;
    });
  return found;
}

/** Of redacted objects, the matches whose value is a stand-in. */
export function standInsAmong(objects: readonly KubeObject[]): ValueMatch[] {
  return matchesIn(objects).filter((match) => !isHarmless(match));
}

function keyOf({ type, name }: Pick<ValueMatch, "type" | "name">): string {
  return `${type} ${type === "header" ? name.toLowerCase() : name}`;
}

/** A header or parameter of this request that the cluster compares with a value that the report lacks. */
export function testedByStandIn(
  standIns: readonly ValueMatch[],
  { headers, query }: RequestTarget,
): string | undefined {
  const sent = [
    ...Object.entries(headers).map(([name, value]) => ({ type: "header" as const, name, value })),
    ...[...new URLSearchParams(query)].map(([name, value]) => ({
      type: "query" as const,
      name,
      value,
    })),
  ];
  return sent.find((each) => {
    const tests = standIns.filter((match) => keyOf(match) === keyOf(each));
    return (
      tests.length > 0 && !tests.some(({ value, isRegex }) => !isRegex && value === each.value)
    );
  })?.name;
}

/**
 * Gives each word of such a value a numbered stand-in, in routes and in the traced request alike,
 * so that the same rule wins. It is as long as the word, because Traefik ranks rules by length.
 */
export class MatchedValues {
  private readonly tested = new Set<string>();
  private readonly hiddenWords = new Set<string>();
  private readonly keptWords = new Set<string>();
  private readonly standIns = new Map<string, string>();
  private readonly countByLength = new Map<number, number>();

  constructor(snapshot: Snapshot) {
    for (const match of matchesIn(allRoutes(snapshot).items)) {
      this.tested.add(keyOf(match));
      const words = isHarmless(match) ? this.keptWords : this.hiddenWords;
      mapWords(match, (word) => (words.add(word), word));
    }
  }

  isTested(type: ValueMatch["type"], name: string): boolean {
    return this.tested.has(keyOf({ type, name }));
  }

  /** What a request sends instead. `disguise` is for the words that no route names. */
  sent(
    type: ValueMatch["type"],
    name: string,
    value: string,
    disguise: (word: string, kept: WordFilter) => string,
  ): string {
    if (isHarmless({ type, name, value, isRegex: false })) return value;
    return value.replace(WORD, (word) =>
      this.hiddenWords.has(word)
        ? this.standInFor(word)
        : disguise(word, (start) => this.keptWords.has(start)),
    );
  }

  /** Changes the object, which must be a copy. */
  redact(object: KubeObject, routed: WordFilter): void {
    if (!isRoute(object)) return;
    const replaced = new Map<string, string>();
    const standIn = (match: ValueMatch): string => {
      if (isHarmless(match)) return match.value;
      const text = mapWords(match, (word) => this.standInFor(word));
      replaced.set(match.value, text);
      return text;
    };
    visitValues(object, standIn, true);

    if (object.kind === "IngressRoute")
      for (const written of object.spec?.routes ?? [])
        written.match &&= this.restOfRule(written.match, routed);
    // A controller may quote a value that it refuses.
    if (object.kind === "HTTPRoute" || object.kind === "GRPCRoute")
      for (const condition of (object.status?.parents ?? []).flatMap(
        (each) => each.conditions ?? [],
      ))
        for (const [value, text] of replaced)
          if (value.length > 3) condition.message &&= condition.message.split(value).join(text);
  }

  /** In a rule that does not parse, any word may be a value, but for those of its hosts and paths. */
  private restOfRule(rule: string, routed: WordFilter): string {
    const isParsed = parseRule(rule).state === "parsed";
    return rule.replace(
      /\b(Host\w*|Path\w*)\(\s*([`"'])([^`"'\s]*)\2|[\p{L}\p{N}]+/gu,
      (found, matcher?: string, _quote?: string, argument = "") => {
        if (!matcher) return isParsed || matcherNamed(found) ? found : this.standInFor(found);
        return matcher.endsWith("Regexp")
          ? found
          : found.replace(argument, () => redactUrlsIn(argument, routed));
      },
    );
  }

  private standInFor(word: string): string {
    const known = this.standIns.get(word);
    if (known) return known;
    const { length } = new TextEncoder().encode(word);
    const number = (this.countByLength.get(length) ?? 0) + 1;
    this.countByLength.set(length, number);
    const ending = number.toString(36).slice(-length);
    const text = "hidden".padEnd(length, "x").slice(0, length - ending.length) + ending;
    this.standIns.set(word, text);
    return text;
  }
}

function mapWords({ value, isRegex }: ValueMatch, replace: (word: string) => string): string {
  return isRegex
    ? value.replace(WORD_OR_SYNTAX, (found, word?: string) => (word ? replace(word) : found))
    : value.replace(WORD, replace);
}
