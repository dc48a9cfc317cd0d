import { count } from "@/lib/shared/text";
import { hasScheme } from "../request";
import type { Answer, Trace } from "../types";
import { leadingTrace } from "./broken";

/** With its scheme, which the user may have left out. */
export function fullUrlOf({ url }: Trace): string {
  return hasScheme(url) ? url : `http://${url}`;
}

export function describeSchemeChoice({ scheme = "http" }: Trace): string {
  const other = scheme === "http" ? "HTTPS" : "HTTP";
  return `No scheme was given, so both were tried. This is ${scheme.toUpperCase()}. Over ${other}:`;
}

/** The answer that a request ends with, behind its redirects. */
export function describeFinalAnswer(first: Trace): string {
  if (first.loop) return "a redirect loop";
  const leading = leadingTrace(first);
  const passed = (first.redirects ?? []).indexOf(leading) + 1;
  return describeAnswer(leading) + (passed > 0 ? `, after ${count(passed, "redirect")}` : "");
}

export function describeAnswer({
  outcome,
  service,
  upstream,
  status,
  location,
  candidates,
  steps,
}: Answer): string {
  switch (outcome) {
    case "proxy":
      return `${candidates?.map((candidate) => `${candidate.service} (${candidate.share})`).join(" or ") ?? service} ${upstream}`;
    case "redirect":
      return `${status} to ${location}`;
    case "not-found":
      if (status) return `${status} not found`;
      return steps.some(({ hop }) => hop === "listener") ? "no listener" : "no controller";
    case "unavailable":
      return `${status ? `${status} ` : ""}unavailable${service ? ` (${service})` : ""}`;
    case "error":
      return `${status} from the controller`;
    case "unknown":
      return "unknown";
  }
}
