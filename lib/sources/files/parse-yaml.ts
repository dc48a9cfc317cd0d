import yaml from "js-yaml";
import { isRecord } from "@/lib/shared/collections";
import {
  AliasMeter,
  MAX_DEPTH,
  MAX_OBJECT_BYTES,
  type ParserState,
} from "@/lib/shared/yaml/aliases";
import { KUBECTL_SCHEMA } from "@/lib/shared/yaml/schema";
import { TOO_DEEP, TOO_MANY_ALIASES } from "./limits";
import { actionBehindError, UNRENDERED } from "./templates";
import {
  describePlace,
  manifestError,
  placeAt,
  type ParsedDocument,
  type Span,
  type TextFile,
} from "./text-file";

export function parseYaml(file: TextFile, within: Span, warnings: string[]): ParsedDocument[] {
  try {
    return load(file, within, false);
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (error.reason !== "duplicated mapping key") throw explain(file, within, error);

    const offset = within.start + error.mark.position;
    const place = placeAt(file, offset);
    if (
      placeAt(file, offset - 1).line < place.line &&
      /^(apiVersion|kind):/.test(file.text.slice(offset, offset + 11))
    )
      throw manifestError(place, "A second object starts here. Put a line with --- before it.");
    warnings.push(
      `${describePlace(place)}: A key is repeated. The last value counts, as in kubectl.`,
    );
  }
  try {
    return load(file, within, true);
  } catch (error) {
    throw error instanceof yaml.YAMLException ? explain(file, within, error) : error;
  }
}

function load(file: TextFile, within: Span, allowRepeatedKeys: boolean): ParsedDocument[] {
  const starts: number[] = [];
  const spans = new Map<unknown, Span>();
  const documents: ParsedDocument[] = [];
  let documentStart = 0;
  const aliases = new AliasMeter((limit) => {
    const place = placeAt(file, within.start + documentStart);
    throw manifestError(place, limit === "depth" ? TOO_DEEP : TOO_MANY_ALIASES, "too-large");
  });
  const itemSpans = (list: object): (Span | undefined)[] =>
    (Array.isArray(list) ? list : (list as { items: unknown[] }).items).map((item) =>
      spans.get(item),
    );

  function listener(event: string, state: ParserState): void {
    const { input, position, result } = state;
    if (starts.length === 0) documentStart = position;
    aliases.note(event, state);
    if (event === "open") return void starts.push(position);
    const start = starts.pop() ?? 0;
    const isDocument = starts.length === 0;
    if (!isDocument && !isRecord(result)) return;

    const span = {
      start: within.start + start,
      end: Math.min(within.start + position, within.end),
    };
    if (isRecord(result)) {
      // `{{ .Values.name }}` is valid YAML: a map whose only key is a map.
      if ("[object Object]" in result && input.slice(start, position).includes("{{"))
        throw manifestError(placeAt(file, within.start + input.indexOf("{{", start)), UNRENDERED);
      if ("metadata" in result && !spans.has(result)) spans.set(result, span);
    }
    if (isDocument)
      documents.push({ value: result, span, aliasedBytes: aliases.finish(result), itemSpans });
  }

  yaml.loadAll(file.text.slice(within.start, within.end), null, {
    schema: KUBECTL_SCHEMA,
    json: allowRepeatedKeys,
    maxDepth: MAX_DEPTH,
    maxTotalMergeKeys: MAX_OBJECT_BYTES,
    listener,
  } as unknown as yaml.LoadOptions);
  return documents;
}

/** Uses the parser's reason without its excerpt, which could quote a Secret. */
function explain(file: TextFile, within: Span, { reason, mark }: yaml.YAMLException): Error {
  const offset = Math.min(within.start + mark.position, within.end - 1);
  const place = placeAt(file, offset);
  if (reason.includes("maxDepth")) return manifestError(place, TOO_DEEP, "too-large");
  if (reason.includes("maxTotalMergeKeys"))
    return manifestError(place, TOO_MANY_ALIASES, "too-large");
  if (reason.includes("null byte"))
    return manifestError(
      place,
      "This is not UTF-8 text, nor UTF-16 with a byte-order mark. Save it as UTF-8.",
    );
  const action = actionBehindError(file.text, offset);
  if (action !== undefined) return manifestError(placeAt(file, action), UNRENDERED);
  return pastingSlip(file, offset) ?? manifestError(place, `Syntax error: ${reason}.`);
}

/** What text picks up in a chat tool or a web page. The parser stumbles only a line or two later. */
const PASTING_SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^```/m, "remove the Markdown code fence"],
  [/^[ \t]*\/\//m, "a // comment is not allowed here"],
  [/(^ *|:)\u00a0/m, "replace the no-break space with a plain one"],
];

function pastingSlip(file: TextFile, errorAt: number): Error | undefined {
  const start = file.text.lastIndexOf("\n", errorAt - 200) + 1;
  const nearby = file.text.slice(start, errorAt + 3);
  for (const [pattern, advice] of PASTING_SLIPS) {
    const found = pattern.exec(nearby);
    if (found) return manifestError(placeAt(file, start + found.index), `Syntax error: ${advice}.`);
  }
  return undefined;
}
