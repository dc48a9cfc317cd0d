import { entryOf } from "@/lib/shared/collections";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { unknownAnswer } from "../answers";
import { needsCleaning } from "../cloud-answers";
import { modelOf } from "../models";
import { REDACTED } from "../paste";
import type { Condition, TextTest } from "../request-tests";
import type { Controller, Request, Trace } from "../types";

function mayPass({ is, text }: TextTest, path: string): boolean {
  if (needsCleaning(path) || path.includes("%")) return true;
  return is === "exact" ? path === text : is !== "prefix" || path.startsWith(text);
}

/** The part of the request that the condition tests, if its value was left out. */
function redactedPartFor(condition: Condition, { headers, query }: Request): string | undefined {
  if (condition.on === "method") return undefined;
  const { on, name, test } = condition;
  if (on === "query")
    return new URLSearchParams(query).getAll(name).includes(REDACTED)
      ? `query parameter ${name}`
      : undefined;
  if (on === "header" && name.toLowerCase() !== "cookie")
    return entryOf(headers, name.toLowerCase()) === REDACTED ? `header ${name}` : undefined;
  // A value that was left out is neither of the two that choose a canary.
  if (/\b(always|never)\b/.test(test.text)) return undefined;
  const cookie = (headers.cookie ?? "")
    .split(";")
    .map((pair) => pair.trim().split("="))
    .find(
      ([key = "", value]) =>
        value === REDACTED && (on === "cookie" ? key === name : test.text.includes(key)),
    );
  return cookie && `cookie ${cookie[0]}`;
}

/** No answer is claimed that a value left out of a pasted command could change. */
export function withRedactedUnseen(
  snapshot: Snapshot,
  controllers: readonly Controller[],
  request: Request,
  seen: Trace,
): Trace {
  const sent = [request.query ?? "", ...Object.values(request.headers)];
  if (!sent.some((text) => text.includes(REDACTED))) return seen;
  const [part] = controllers
    .flatMap((each) => modelOf(each).requestTests?.(snapshot, each, request.host).rules ?? [])
    .filter(({ paths }) => paths.length === 0 || paths.some((test) => mayPass(test, request.path)))
    .flatMap(({ conditions = [] }) => conditions)
    .flatMap((condition) => redactedPartFor(condition, request) ?? []);
  const caveat = `${REDACTED} stands for a value that may be a credential, and that no route here tests.`;
  if (!part) return { ...seen, caveats: [...seen.caveats, caveat] };
  const reason = `A route tests the ${part}, whose value was left out because it may be a credential. Put the value in place of ${REDACTED} to trace with it.`;
  return { url: seen.url, controller: seen.controller, ...unknownAnswer("rule", reason) };
}
