import { referencesOf } from "@/lib/route-kinds";
import { DEFAULT_TLS_OPTION } from "@/lib/routing/models/traefik/tls-options";
import { ruleLabel } from "@/lib/routing/rules";
import type { Edit } from "@/lib/snapshot/changes";
import { describe, describeRef, valueAt } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked, type FixDraft } from "../define";
import {
  isServedByTraefik,
  losing,
  OWN_ROUTE_KINDS,
  routeFix,
  routeProblemsOf,
  traefikOfRoute,
  type OwnRoute,
  type RouteProblem,
} from "./route-facts";

/** Traefik writes no condition for these. */
const SILENT_CAUSES = ["pattern", "no-matches", "filter", "redirect-status"] as const;
const CAUSES = [
  ...SILENT_CAUSES,
  "tls-option",
  "parent",
  "no-service",
  "traefik-service",
  "service-option",
] as const;

function fixesOf(
  snapshot: Snapshot,
  route: OwnRoute,
  { cause, field, rules }: RouteProblem,
): FixDraft[] {
  const fix = (slug: string, title: string, consequence: string, ...edits: Edit[]): FixDraft[] => [
    routeFix(snapshot, route, { slug, title, consequence }, edits),
  ];
  const written = (...path: string[]): unknown => valueAt(route, [...field, ...path]);
  const answers = "The rule starts answering, and may take requests from other rules.";
  const removal = { path: field, value: undefined };
  // The fault stands for every rule with this reason, and a fix must mend them all.
  if (rules.some((rule) => rule.field[2] !== field[2]) && cause !== "tls-option") return [];

  if (cause === "redirect-status") {
    const value = written("requestRedirect", "statusCode") === 308 ? 301 : 302;
    const path = [...field, "requestRedirect", "statusCode"];
    return fix(`use-${value}`, `Redirect with ${value}`, "Clients may repeat a POST as a GET.", {
      path,
      value,
    });
  }
  if (cause === "no-matches")
    return fix(
      "match-all",
      "Remove the empty list",
      "The rule then matches every request.",
      removal,
    );
  if (cause === "filter" && written("type") === "RequestMirror")
    return fix(
      "remove-mirror",
      "Remove the RequestMirror filter",
      "Requests reach the backend, and are not mirrored.",
      removal,
    );
  if (cause === "tls-option" && written("name") === DEFAULT_TLS_OPTION)
    return fix(
      "remove-options",
      "Remove tls.options",
      `${answers} The default TLSOption applies by itself.`,
      removal,
    );
  if (route.kind !== "IngressRoute" || field[3] !== "services") return [];

  // Traefik's API and dashboard are not opened by a fix.
  return written("name") === "noop@internal"
    ? fix("set-kind", "Set kind: TraefikService", answers, {
        path: [...field, "kind"],
        value: "TraefikService",
      })
    : [];
}

export const traefikRuleDropped = defineCheck({
  id: "traefik-rule-dropped",
  family: "Routes and rewrites",
  severity: "error",
  title: "Traefik cannot use a rule of a route",
  description:
    "Traefik drops a rule or answers it with 500, often while the route's status looks healthy: a filter or redirect status that it lacks, an invalid pattern, an empty list of matches, an `appProtocol` that it does not know, or a TraefikService, TLSOption or parent IngressRoute that is missing or cannot be built.",
  remedy: "Follow the reason in the finding.",
  subjects: OWN_ROUTE_KINDS,
  reads: ["routing"],
  needs: ["Gateway"],
  when: isServedByTraefik,
  *run({ snapshot, object: route }) {
    const traefik = traefikOfRoute(snapshot, route);
    if (!traefik) return;
    for (const { ref } of referencesOf(route)) {
      if (!["TraefikService", "TLSOption", "IngressRoute"].includes(ref.kind)) continue;
      const found = snapshot.get(ref.kind, ref.namespace, ref.name);
      if (found.state === "unseen") yield notChecked(describeRef(ref), found.reason);
    }
    for (const problem of routeProblemsOf(snapshot, route, ...CAUSES)) {
      const {
        cause,
        reason,
        rules: [rule],
        effect,
        field,
        emptyService,
      } = problem;
      if (cause === "redirect-status" && !traefik.version) {
        yield notChecked(
          "Redirects with 303, 307 or 308",
          `${traefik.name} needs release 3.7.6 for them, and its version is not in sight`,
        );
        continue;
      }
      const isSilent = SILENT_CAUSES.some((each) => each === cause) && field[3] !== "backendRefs";
      const note = isSilent
        ? "The route's status does not show this."
        : cause === "tls-option"
          ? "TLS handshakes for its hosts fail."
          : "";
      const lost = losing(snapshot, route, problem, note);
      yield fault({
        ...lost,
        ...(emptyService && { symptomOf: [CAUSE.outage(emptyService)] }),
        key: `${cause} ${field.join(".")}`,
        summary: `Traefik ${effect === "fails" ? "fails" : "drops"} ${rule ? ruleLabel(rule) : "a rule"} of ${describe(route)}: ${reason}.`,
        fixes: fixesOf(snapshot, route, problem),
        blocking: cause === "pattern",
      });
    }
  },
});
