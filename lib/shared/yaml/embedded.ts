import { dequal } from "dequal";
import yaml from "js-yaml";
import { isAlias, isMap, isNode, parseDocument, type ParsedNode } from "yaml";
import { isRecord } from "../collections";
import { AliasMeter, MAX_DEPTH, type ParserState } from "./aliases";
import { blockLines, lineEndingOf } from "./render";
import { KUBECTL_SCHEMA } from "./schema";
import { applySplices, keyOfPair, splicesFor } from "./splices";

type Fields = Record<string, unknown>;

export interface YamlSetting {
  path: readonly string[];
  value: string | number | boolean | string[];
}

/**
 * A YAML or JSON document that is kept in a string, such as a chart's values.
 * Undefined unless it is one map, or empty, and within the limits on nesting and aliases.
 */
export function readEmbedded(text: string): Fields | undefined {
  const aliases = new AliasMeter((limit) => {
    throw new yaml.YAMLException(`Past the limit on ${limit}.`);
  });
  try {
    const [first, ...others] = yaml.loadAll(text, null, {
      schema: KUBECTL_SCHEMA,
      json: true,
      maxDepth: MAX_DEPTH,
      listener: (event: string, state: ParserState) => aliases.note(event, state),
    } as unknown as yaml.LoadOptions);
    aliases.finish(first);
    const value = first ?? {};
    return isRecord(value) && others.every((other) => other === null) ? value : undefined;
  } catch (error) {
    if (error instanceof yaml.YAMLException) return undefined;
    throw error;
  }
}

/**
 * Splices the settings into an embedded document. Writing it out again would change values that
 * JavaScript reads differently from Go. Undefined when no splice gives exactly what is meant.
 */
export function withValuesSet(text: string, settings: readonly YamlSetting[]): string | undefined {
  const before = readEmbedded(text);
  const after = settings.reduce<Fields | undefined>(
    (fields, { path, value }) => fields && withValue(fields, path, value),
    before,
  );
  if (!before || !after) return undefined;
  if (dequal(before, after)) return text;

  const root = parseDocument(text, { uniqueKeys: false }).contents;
  if (settings.some(({ path }) => isInherited(root, path))) return undefined;
  const edited =
    Object.keys(before).length > 0
      ? applySplices(text, splicesFor(text, { root, shift: 0 }, before, after))
      : filled(text, root, after);
  return dequal(readEmbedded(edited), after) ? edited : undefined;
}

/** Undefined when a parent of the key holds something other than a map. */
function withValue(fields: Fields, path: readonly string[], value: unknown): Fields | undefined {
  const [key = "", ...rest] = path;
  if (rest.length === 0) return { ...fields, [key]: value };
  const inner = fields[key] ?? {};
  const changed = isRecord(inner) ? withValue(inner, rest, value) : undefined;
  return changed && { ...fields, [key]: changed };
}

/** A parent that comes from an alias or a merge key could only be overridden by a copy of it. */
function isInherited(node: unknown, [key, ...rest]: readonly string[]): boolean {
  if (isAlias(node)) return true;
  if (!isMap(node) || rest.length === 0) return false;
  return (
    node.items.some((pair) => keyOfPair(pair) === "<<") ||
    isInherited(node.items.findLast((pair) => keyOfPair(pair) === key)?.value, rest)
  );
}

/** The first keys of a document that has at most comments, and a `{}` or `null`. */
function filled(text: string, root: ParsedNode | null, fields: Fields): string {
  const [start, end] = isNode(root) ? root.range : [0, 0];
  const rest = text.slice(0, start) + text.slice(end);
  const lineEnding = lineEndingOf(text);
  const head = rest.trim() === "" ? "" : rest.endsWith(lineEnding) ? rest : rest + lineEnding;
  return head + blockLines(fields).join(lineEnding) + lineEnding;
}
