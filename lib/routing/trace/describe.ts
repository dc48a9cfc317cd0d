import { hasScheme } from "../request";
import type { Answer, Trace } from "../types";

/** With its scheme, which the user may have left out. */
export function fullUrlOf({ url }: Trace): string {
  return hasScheme(url) ? url : `http://${url}`;
}

export function describeSchemeChoice({ scheme = "http" }: Trace): string {
  const other = scheme === "http" ? "HTTPS" : "HTTP";
  return `No scheme was given, so both were tried. This is ${scheme.toUpperCase()}. Over ${other}:`;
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
      if (status) return "404 not found";
      return steps.some(({ hop }) => hop === "listener") ? "no listener" : "no controller";
    case "unavailable":
      return `${status ? `${status} ` : ""}unavailable${service ? ` (${service})` : ""}`;
    case "error":
      return `${status} from the controller`;
    case "unknown":
      return "unknown";
  }
}
