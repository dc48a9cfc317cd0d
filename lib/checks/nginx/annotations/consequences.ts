import { entryOf } from "@/lib/shared/collections";
import { isOn } from "@/lib/routing/models/nginx/load";
import type { AnnotationProblem } from "@/lib/routing/models/nginx/parse-annotations";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { NginxIngress } from "../../ingress-facts";
import type { Severity } from "../../types";
import { RELOAD_IMPACT } from "../routes/breakages";
import { knowsFlags, whatRemains } from "./restrictions";

export interface Consequence {
  text: string;
  /** The Ingress is down, or less guarded than it asks to be. */
  isGrave: boolean;
  severity: Severity;
}

const OUTAGES = {
  dropped: "The controller ignores the whole Ingress.",
  denied: "Every path of the Ingress answers 503.",
  forbidden: "Every request to its hosts answers 403.",
  unloadable: RELOAD_IMPACT,
  timeout: "Every request to its backends answers 504.",
  malformed: "Its replies carry a broken header, and strict clients refuse them.",
};

/** Where "the default" would not tell the reader what happens. */
const FALLBACKS: Record<string, string> = {
  "auth-signin":
    "The controller ignores it, so a caller who is not signed in gets 401 and no redirect.",
  "backend-protocol": "The controller ignores it and sends the backend plain HTTP.",
  canary: "The controller ignores it, so this is an ordinary Ingress and no canary.",
  "limit-connections": "The controller ignores it and sets no such limit.",
  "limit-rpm": "The controller ignores it and sets no such limit.",
  "limit-rps": "The controller ignores it and sets no such limit.",
  "mirror-target": "The controller sends no copy of a request to that target.",
  "proxy-ssl-verify": "The controller ignores it and does not verify the backend's certificate.",
  "rewrite-target": "The controller ignores it and passes the path on unchanged.",
  "service-upstream": 'The controller takes it for "false".',
};

function describeEffect(
  snapshot: Snapshot,
  nginxIngress: NginxIngress,
  { name, effect, purpose }: AnnotationProblem,
): [text: string, isGrave: boolean] {
  const isCanary = isOn(nginxIngress.loaded, "canary");
  if (
    isCanary &&
    (effect === "denied" ||
      effect === "unloadable" ||
      effect === "timeout" ||
      effect === "malformed" ||
      (effect === "skipped" && name.startsWith("auth-")))
  )
    return ["A canary takes this setting from its primary, so nothing changes.", false];
  if (effect === "skipped") {
    const text = `The controller then skips ${purpose} altogether, and serves the Ingress.`;
    return name.startsWith("auth-")
      ? [`${text} ${whatRemains(snapshot, nginxIngress)}`, true]
      : [text, false];
  }
  if (effect === "omitted")
    return [
      "The controller leaves it out, so nginx's own default applies, not the ConfigMap's.",
      false,
    ];
  if (effect !== "default") return [OUTAGES[effect], true];
  if (name === "auth-tls-match-cn")
    return [
      "The controller ignores it, which leaves the app open to every certificate from that CA.",
      true,
    ];
  if (name === "cors-allow-origin" && isOn(nginxIngress.loaded, "enable-cors"))
    return [
      "The controller uses * in its place, which leaves the app open to scripts of every origin.",
      true,
    ];
  return [entryOf(FALLBACKS, name) ?? "The controller ignores it and uses the default.", false];
}

/** What follows from an annotation that the controller cannot use. No error rests on an assumption. */
export function consequenceOf(
  snapshot: Snapshot,
  nginxIngress: NginxIngress,
  problem: AnnotationProblem,
): Consequence {
  const [text, isGrave] = describeEffect(snapshot, nginxIngress, problem);
  const isKnown =
    problem.restsOn === "config"
      ? nginxIngress.controller.settings.certain
      : !problem.restsOn || knowsFlags(nginxIngress);
  return { text, isGrave, severity: isGrave && isKnown ? "error" : "warning" };
}
