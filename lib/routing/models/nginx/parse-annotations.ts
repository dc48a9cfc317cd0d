import { atLeast } from "@/lib/shared/version";
import { isUnseenValue } from "@/lib/snapshot/placeholders";
import { PARSER_OF, type Effect, type Field, type Parser } from "./annotation-parsers";
import { whyBroken, type ReferenceContext } from "./annotation-references";
import { ANNOTATIONS, isTooNew } from "./annotation-table";
import { directiveProblems } from "./directives";

/** An annotation that the controller cannot use. */
export interface AnnotationProblem {
  /** Without the prefix. */
  name: string;
  cause: "value" | "reference";
  reason: string;
  effect: Effect;
  /** What else its parser sets up, and so is lost when it is skipped. */
  purpose?: string;
  /** With other settings of this kind there would be no problem, or a milder one. */
  restsOn?: "flags" | "config";
}

export interface ParsedAnnotations {
  /** The annotations that take effect, by short name. */
  values: Map<string, string>;
  problems: AnnotationProblem[];
}

/** From 1.9 the second name is read only when the first is empty. */
const ALIASES = [
  ["allowlist-source-range", "whitelist-source-range"],
  ["limit-allowlist", "limit-whitelist"],
] as const;

/** The annotations that this release looks at. */
function readable(
  { settings }: ReferenceContext,
  written: readonly [name: string, value: string][],
): Map<string, string> {
  const texts = new Map(
    written.filter(
      ([name]) =>
        ANNOTATIONS.has(name) &&
        !isTooNew(name, settings.version) &&
        (settings.allowsSnippets || !name.endsWith("-snippet")),
    ),
  );
  for (const [name, alias] of ALIASES) {
    if (texts.has(alias) && !isTooNew(name, settings.version))
      texts.delete(texts.get(name) || !texts.get(alias) ? alias : name);
  }
  return texts;
}

function problemOf(
  context: ReferenceContext,
  field: Field,
  text: string,
): AnnotationProblem | undefined {
  const { name, test, reference } = field;
  const { version, validatesAnnotations } = context.settings;
  const info = ANNOTATIONS.get(name);
  const value = text.trim();
  const invalid = (expected: string, effect: Effect = "default"): AnnotationProblem => ({
    name,
    cause: "value",
    reason: `${name} must be ${expected}`,
    effect,
  });
  if (!info || isUnseenValue(context.ingress, text)) return undefined;

  // Before 1.9 their parsers passed over these errors.
  const isLenient = /^(from-to-www|upstream-hash)/.test(name) && !atLeast(version, "1.9.0");
  const isAccepted = info.accepts(text, version);
  let problem: AnnotationProblem | undefined;
  if (value === "")
    problem = field.blank && !isLenient ? invalid(info.expected, field.blank) : undefined;
  else if (info.converted && !isAccepted)
    problem = invalid(info.expected, isLenient ? "default" : field.unconverted);
  else if (test && !test.passes(value, version)) problem = invalid(test.expected, test.effect);

  if (validatesAnnotations && text !== "" && !isAccepted) {
    const refused = invalid(info.expected, field.refused);
    const isAsBad = problem && (problem.effect === refused.effect || problem.effect === "denied");
    return isAsBad ? refused : { ...refused, restsOn: "flags" };
  }
  const broken = !problem && reference && value !== "" && whyBroken(context, reference, value);
  if (!broken) return problem;
  return {
    name,
    cause: "reference",
    reason: `${name} ${broken.problem}`,
    effect: reference.effect,
    restsOn: broken.byConfig && "config",
  };
}

function runParser(
  context: ReferenceContext,
  { fields, needsFirst, purpose }: Parser,
  texts: ReadonlyMap<string, string>,
  { values, problems }: ParsedAnnotations,
): void {
  for (const [position, field] of fields.entries()) {
    const { name } = field;
    // auth-type cannot do without a Secret, so a missing one counts as empty.
    const text = texts.get(name) ?? (name === "auth-secret" ? "" : undefined);
    const isRead = text !== undefined && field.when?.(values) !== false;
    const problem = isRead ? problemOf(context, field, text) : undefined;
    if (problem) problems.push({ ...problem, purpose });
    else if (isRead && text.trim() !== "") values.set(name, text.trim());

    if (problem && problem.effect !== "default") {
      for (const each of fields) values.delete(each.name);
      return;
    }
    if (needsFirst && position === 0 && !values.has(name)) return;
  }
}

/** Reads an Ingress's annotations as the controller's parsers do. */
export function parseAnnotations(
  context: ReferenceContext,
  written: readonly [name: string, value: string][],
): ParsedAnnotations {
  const texts = readable(context, written);
  const parsed: ParsedAnnotations = { values: new Map(), problems: [] };
  const parsers = new Set<Parser>();
  for (const [name, text] of texts) {
    const parser = PARSER_OF.get(name);
    const problem = parser ? undefined : problemOf(context, { name }, text);
    if (parser) parsers.add(parser);
    else if (problem) parsed.problems.push(problem);
    else if (text.trim() !== "") parsed.values.set(name, text.trim());
  }
  for (const parser of parsers) runParser(context, parser, texts, parsed);
  for (const problem of directiveProblems(context, parsed.values)) parsed.problems.push(problem);
  return parsed;
}
