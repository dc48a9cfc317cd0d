/** Traefik's rules are Go expressions: calls with string arguments, joined by !, && and ||. */
import { entryOf, perObject, perString } from "@/lib/shared/collections";
import { withSharedParts } from "@/lib/shared/shared-parts";

export interface Argument {
  value: string;
  /** Where it is written, with its quotes. */
  start: number;
  end: number;
}

export interface Call {
  /** In its usual spelling, if any version of the syntax has it. */
  name: string;
  arguments: Argument[];
  start: number;
  end: number;
}

export type Expression = Call | { all: Expression[] } | { any: Expression[] } | { not: Expression };

export type ParsedRule =
  | { state: "parsed"; expression: Expression }
  /** Traefik refuses it too. The problem quotes no value. */
  | { state: "invalid"; problem: string }
  /** Traefik may well read it. */
  | { state: "too-large"; problem: string };

export const LONGEST_RULE = 65_536;
export const DEEPEST_NESTING = 64;

const MATCHER_NAMES = `ClientIP Method Host HostHeader HostRegexp Path PathPrefix PathRegexp
  Header HeaderRegexp Headers HeadersRegexp Query QueryRegexp`.split(/\s+/);

const SPELLINGS = new Map(
  MATCHER_NAMES.flatMap((name) =>
    [name, name.toLowerCase(), name.toUpperCase(), name[0] + name.slice(1).toLowerCase()].map(
      (spelling) => [spelling, name],
    ),
  ),
);

/** A name also counts in lower case, in upper case or with one capital. */
export function matcherNamed(written: string): string | undefined {
  return SPELLINGS.get(written);
}

interface Token {
  type: "name" | "string" | "(" | ")" | "," | "!" | "&&" | "||" | "line break" | "other" | "end";
  text: string;
  start: number;
}

const TOKEN =
  /([ \t\r\n]+|\/\/[^\n]*|\/\*[^]*?(?:\*\/|$))|([A-Za-z_]\w*)|(`[^`]*`|"(?:[^"\\\n]|\\.)*")|(&&|\|\||[(),!])|[^]/y;

/** Stops at the first character that no rule may hold. */
function tokensOf(rule: string): Token[] {
  const tokens: Token[] = [];
  for (let start = 0; start < rule.length;) {
    TOKEN.lastIndex = start;
    const [text = "", blank, name, string, operator] = TOKEN.exec(rule) ?? [];
    const last = tokens.at(-1)?.type;
    if (!blank) {
      const type = name ? "name" : string ? "string" : ((operator ?? "other") as Token["type"]);
      tokens.push({ type, text, start });
      if (type === "other") break;
    } else if (blank.includes("\n") && (last === ")" || last === "name" || last === "string")) {
      // Go ends the statement here.
      tokens.push({ type: "line break", text, start });
    }
    start += text.length;
  }
  if (tokens.at(-1)?.type === "line break") tokens.pop();
  return tokens;
}

class RuleError extends Error {
  constructor(
    readonly state: "invalid" | "too-large",
    problem: string,
  ) {
    super(problem);
  }
}

const ESCAPES = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

function unquote({ text, start }: Token): string {
  const body = text.slice(1, -1);
  if (text.startsWith("`")) return body.replaceAll("\r", "");
  return body.replace(
    /\\(?:([0-3][0-7]{2})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/gs,
    (_, octal?: string, hex?: string, letter = "") => {
      if (octal) return String.fromCharCode(parseInt(octal, 8));
      if (hex) return String.fromCodePoint(parseInt(hex.slice(1), 16));
      const meant = letter === "\\" || letter === '"' ? letter : entryOf(ESCAPES, letter);
      if (meant !== undefined) return meant;
      throw new RuleError(
        "invalid",
        `the value at character ${start + 1} has a backslash that is no escape in double quotes`,
      );
    },
  );
}

function unexpected({ type, text, start }: Token, wanted: string): RuleError {
  const at = `character ${start + 1}`;
  const problem =
    type === "end"
      ? `it ends where ${wanted} should follow`
      : type === "line break"
        ? `the line break at ${at} ends the rule, since it does not follow && or ||`
        : text === "'"
          ? `the value at ${at} is in single quotes, and only backticks or double quotes work`
          : text === "`" || text === '"'
            ? `the quote at ${at} is never closed`
            : `${wanted} should be at ${at}`;
  return new RuleError("invalid", problem);
}

function expressionOf(rule: string): Expression {
  const tokens = tokensOf(rule);
  let position = 0;
  const next = (): Token => tokens[position] ?? { type: "end", text: "", start: rule.length };
  const takes = (type: Token["type"]): boolean => next().type === type && ++position > 0;
  function take(type: Token["type"], wanted: string): Token {
    const token = next();
    if (!takes(type)) throw unexpected(token, wanted);
    return token;
  }

  function call(): Call {
    const { text, start } = take("name", "a matcher such as Host");
    take("(", "an opening parenthesis");
    const values: Argument[] = [];
    while (next().type !== ")") {
      const token = take("string", "a value in backticks");
      const end = token.start + token.text.length;
      values.push({ value: unquote(token), start: token.start, end });
      if (!takes(",")) break;
    }
    const end = take(")", "a closing parenthesis").start + 1;
    return { name: matcherNamed(text) ?? text, arguments: values, start, end };
  }

  function operand(depth: number): Expression {
    if (depth > DEEPEST_NESTING)
      throw new RuleError("too-large", `it nests more than ${DEEPEST_NESTING} levels deep`);
    if (takes("!")) return { not: operand(depth + 1) };
    if (!takes("(")) return call();
    const inner = choice(depth + 1);
    take(")", "a closing parenthesis");
    return inner;
  }

  function conjunction(depth: number): Expression {
    const all: [Expression, ...Expression[]] = [operand(depth)];
    while (takes("&&")) all.push(operand(depth));
    return all.length === 1 ? all[0] : { all };
  }

  function choice(depth: number): Expression {
    const any: [Expression, ...Expression[]] = [conjunction(depth)];
    while (takes("||")) any.push(conjunction(depth));
    return any.length === 1 ? any[0] : { any };
  }

  const whole = choice(0);
  take("end", "&& or ||");
  return whole;
}

/** The grammar alone, which v2 and v3 share. Which matchers exist is the controller's to say. */
export const parseRule = perString((rule): ParsedRule => {
  if (rule.length > LONGEST_RULE)
    return { state: "too-large", problem: `it is longer than ${LONGEST_RULE} characters` };
  try {
    return { state: "parsed", expression: withSharedParts(expressionOf(rule)) };
  } catch (error) {
    if (error instanceof RuleError) return { state: error.state, problem: error.message };
    throw error;
  }
});

export function partsOf(expression: Expression): Expression[] {
  if ("all" in expression) return expression.all;
  if ("any" in expression) return expression.any;
  return "not" in expression ? [expression.not] : [];
}

/** In the order written. */
export function callsIn(expression: Expression): Call[] {
  return "name" in expression ? [expression] : partsOf(expression).flatMap(callsIn);
}

export function valuesOf(call: Call): string[] {
  return call.arguments.map(({ value }) => value);
}

/** For people. What a header or a parameter is compared with may be a key, so it is left out. */
export const describeExpression = perObject((expression: Expression): string => {
  const nested = (part: Expression): string =>
    "all" in part || "any" in part ? `(${describeExpression(part)})` : describeExpression(part);
  if ("not" in expression) return `!${nested(expression.not)}`;
  if ("all" in expression) return expression.all.map(nested).join(" && ");
  if ("any" in expression) return expression.any.map(nested).join(" || ");
  const { name } = expression;
  const values = valuesOf(expression);
  const shown = /^(Host|Path|Method|ClientIP)/.test(name)
    ? values.map((value) => `\`${value}\``)
    : values.map((value, index) => (index === 0 ? `\`${value.replace(/=.*/s, "=…")}\`` : "…"));
  return `${name}(${shown.join(", ")})`;
});
