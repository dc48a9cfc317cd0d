import { isRoute, rulesOf } from "@/lib/route-kinds";
import { LARGE_ROUTE, MOST_RULES } from "@/lib/route-kinds/limits";
import { MAX_OBJECT_BYTES } from "@/lib/shared/yaml/aliases";
import type { KubeObject } from "@/lib/snapshot/objects";
import { MEGABYTE } from "./limits";
import { manifestError, placeAt, type ParsedDocument, type TextFile } from "./text-file";

const ALIASED_PER_WRITTEN = 5;

/** A rule that is written out takes about this much. */
const BYTES_PER_RULE = 100;

const TOO_MUCH_ALIASED = `Aliases and merge keys add more than ${MAX_OBJECT_BYTES / MEGABYTE} MB plus ${ALIASED_PER_WRITTEN} times the manifests' own size, which is the limit.`;
const TOO_MANY_RULES = `Routes of more than ${LARGE_ROUTE} rules together have more than ${MOST_RULES.toLocaleString("en-US")} plus one for each ${BYTES_PER_RULE} bytes of manifests, which is the limit. Check them in parts.`;

/** Keeps what all the manifests expand to in step with how much was written. */
export class Allowance {
  private bytes = MAX_OBJECT_BYTES;
  private rules = MOST_RULES;

  earn({ text }: TextFile): void {
    this.bytes += text.length * ALIASED_PER_WRITTEN;
    this.rules += text.length / BYTES_PER_RULE;
  }

  spendOnAliases(file: TextFile, { aliasedBytes = 0, span }: ParsedDocument): void {
    if ((this.bytes -= aliasedBytes) < 0)
      throw manifestError(placeAt(file, span.start), TOO_MUCH_ALIASED, "too-large");
  }

  /** Notes on the object when nothing is left for it. */
  spendOnRules(object: KubeObject): void {
    const count = isRoute(object) ? rulesOf(object).length : 0;
    if (count <= LARGE_ROUTE || count > MOST_RULES) return;
    if (count <= this.rules) this.rules -= count;
    else object.notes = { ...object.notes, oversized: TOO_MANY_RULES };
  }
}
