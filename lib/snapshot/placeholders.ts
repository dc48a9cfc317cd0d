import type { KubeObject } from "./objects";
import { describe, describeField, isWithin, type FieldPath } from "./refs";

/** A field of a manifest whose value is set only when the manifest is applied. */
export interface Placeholder {
  field: FieldPath;
  variable: string;
}

/**
 * `${VAR}` or `${VAR:=default}`, which Flux or envsubst replaces before a manifest is applied.
 * `${1}` is a capture group, but `$${1}` is their escape for one, and so changes too.
 */
const PLACEHOLDER = /\$\$\{(\w+)\}|\$\{([A-Za-z_]\w*)(?:[-:=#%/^,][^{}]{0,200})?\}/g;

/** nginx writes its own variables the same way. */
const NGINX_VARIABLE =
  /^(host|scheme|uri|args|is_args|status|(escaped_)?request(_\w+)?|(http|arg|cookie|upstream|ssl|binary_remote|best_http)_\w+|remote_(addr|port|user)|server_(name|port|addr))$/;

export function variablesIn(text: string): string[] {
  if (!text.includes("${")) return [];
  return [...text.matchAll(PLACEHOLDER)].map(([, escaped, name]) => escaped ?? name ?? "");
}

export function hasPlaceholder(text: string | undefined): boolean {
  return text !== undefined && variablesIn(text).length > 0;
}

/** Searches every value of a manifest. */
export function placeholdersIn(manifest: object): Placeholder[] {
  const text = JSON.stringify(manifest);
  if (!text.includes("${")) return [];
  const captureGroups = new Set([...text.matchAll(/\(\?P?<(\w+)>/g)].map(([, name]) => name));
  const found: Placeholder[] = [];
  const visit = (value: unknown, field: FieldPath): void => {
    if (typeof value === "string") {
      for (const variable of new Set(variablesIn(value))) {
        const isNginx = field.includes("annotations") && NGINX_VARIABLE.test(variable);
        if (!isNginx && !captureGroups.has(variable)) found.push({ field, variable });
      }
    } else if (typeof value === "object" && value !== null) {
      for (const [key, inner] of Object.entries(value))
        visit(inner, [...field, Array.isArray(value) ? Number(key) : key]);
    }
  };
  visit(manifest, []);
  return found;
}

/** Only files have any: in a cluster the same text is a real value, and may well be a fault. */
export function placeholdersOf(object: KubeObject | undefined): readonly Placeholder[] {
  return object?.notes?.placeholders ?? [];
}

/** Whether this text, from one of the object's fields, is not yet what the cluster will get. */
export function isUnseenValue(object: KubeObject, text: string): boolean {
  const placeholders = placeholdersOf(object);
  return (
    placeholders.length > 0 &&
    variablesIn(text).some((name) => placeholders.some(({ variable }) => variable === name))
  );
}

/** The placeholders at a field or under it. */
export function placeholdersUnder(object: KubeObject | undefined, path: FieldPath): Placeholder[] {
  return placeholdersOf(object).filter(({ field }) => isWithin(field, path));
}

export function describePlaceholder(object: KubeObject, { field, variable }: Placeholder): string {
  return `${describeField(field)} of ${describe(object)} holds the placeholder \${${variable}}`;
}

/** Whether some values of its variables would turn `written` into `text`. */
export function mayBecome(written: string, text: string): boolean {
  const [first = "", ...rest] = written.replace(PLACEHOLDER, "\0").split("\0");
  const last = rest.pop();
  if (last === undefined) return written === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.endsWith(last) && position <= text.length - last.length;
}

/** For an example URL: `app.${SECRET_DOMAIN}` gives `app.secret-domain`. */
export function withVariableNames(text: string): string {
  return text.replace(PLACEHOLDER, (_, escaped?: string, name?: string) =>
    (escaped ?? name ?? "").toLowerCase().replaceAll("_", "-"),
  );
}
