import { only, unique } from "@/lib/shared/collections";
import { callsIn, partsOf, valuesOf, type Call, type Expression } from "./syntax";

/** One way to satisfy a rule: all of its terms hold. */
export type Alternative = Expression[];

/** Choices multiply. Past this many, a rule is split by host alone. */
const MOST_ALTERNATIVES = 256;

/** So is a rule whose alternatives would each repeat its many other tests. */
const MOST_TERMS = 8_192;

export function isHostCall(expression: Expression): expression is Call {
  return "name" in expression && /^Host(Header)?$/.test(expression.name);
}

export function isPathCall(expression: Expression): expression is Call {
  return "name" in expression && /^Path(Prefix|Regexp)?$/.test(expression.name);
}

/** The v2 syntax lists several hosts or paths in one call. */
function oneValueEach(call: Call): Call[] {
  return call.arguments.length > 1
    ? call.arguments.map((argument) => ({ ...call, arguments: [argument] }))
    : [call];
}

function expand(expression: Expression): Alternative[] | undefined {
  const placesRequest = (call: Call): boolean => isHostCall(call) || isPathCall(call);
  if ("name" in expression)
    return (placesRequest(expression) ? oneValueEach(expression) : [expression]).map((call) => [
      call,
    ]);
  if ("not" in expression) return [[expression]];
  if ("any" in expression && !callsIn(expression).some(placesRequest)) return [[expression]];

  const parts = partsOf(expression).map(expand);
  if (!parts.every((part) => part !== undefined)) return undefined;
  return "any" in expression ? parts.flat() : combinationsOf(parts);
}

/** Each way to take one alternative of every part. */
function combinationsOf(parts: Alternative[][]): Alternative[] | undefined {
  const count = parts.reduce((product, { length }) => product * length, 1);
  const longest = parts.reduce((most, { length }) => Math.max(most, length), 0);
  const terms = parts.reduce((sum, part) => sum + (part.flat().length * count) / part.length, 0);
  if (count > Math.max(MOST_ALTERNATIVES, longest) || terms > MOST_TERMS) return undefined;
  let found: Alternative[] = [[]];
  for (const part of parts) {
    const single = only(part);
    if (single) for (const each of found) each.push(...single);
    else found = found.flatMap((each) => part.map((more) => [...each, ...more]));
  }
  return found;
}

/** Calls of which one must hold. Undefined when the rule can do without. */
function requiredHosts(expression: Expression): Call[] | undefined {
  if ("name" in expression) return isHostCall(expression) ? oneValueEach(expression) : undefined;
  if ("not" in expression) return undefined;
  if ("all" in expression) return expression.all.map(requiredHosts).find(Boolean);
  const choices = expression.any.map(requiredHosts);
  return choices.includes(undefined) ? undefined : choices.flatMap((calls) => calls ?? []);
}

/** Splits a rule where it offers a choice of hosts or paths. Together they match what it does. */
export function alternativesOf(expression: Expression): Alternative[] {
  return expand(expression) ?? splitByHost(expression);
}

export function splitByHost(expression: Expression): Alternative[] {
  return requiredHosts(expression)?.map((host) => [host, expression]) ?? [[expression]];
}

/** As the host indexes spell it. */
export function hostKeyOf(written: string): string {
  return written === "*" ? "" : written.toLowerCase().replace(/\.$/, "");
}

export function hostOf(alternative: Alternative): string {
  const hosts = alternative.filter(isHostCall).flatMap(valuesOf).map(hostKeyOf);
  return hosts.find((host) => /^[^*]/.test(host)) ?? hosts[0] ?? "";
}

/** The hosts that a rule which does not parse seems to be meant for. */
export function apparentHosts(rule: string): string[] {
  const hosts = [...rule.matchAll(/\bHost(?:\(\s*[`"']?|:\s*)((?:\*\.)?[\w.-]+)/gi)].map(
    ([, host = ""]) => hostKeyOf(host),
  );
  return hosts.length > 0 ? unique(hosts).slice(0, MOST_ALTERNATIVES) : [""];
}
