import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { answer, portsOf, serviceSteps, unknownAnswer, percent } from "../../answers";
import { backendStateOf, type BackendState } from "../../backends";
import { canaryStep, canaryTriggers } from "../../canaries";
import type { Answer, Request, TraceStep } from "../../types";
import type { Backend, Rule } from "@/lib/route-kinds/types";
import { canaryPlan, chooseCanary, cookieOf } from "./canary";
import { isOnOrDefault, type ParsedIngress } from "./load";
import type { Location } from "./locations";
import type { NginxController } from "./settings";
import { upstreamName, upstreamOwner } from "./upstreams";

export function upstreamStateOf(
  snapshot: Snapshot,
  controller: NginxController,
  backend: Backend,
): BackendState {
  const { settings } = controller;
  const externalName =
    present(snapshot.get("Service", backend.namespace, backend.name))?.spec?.externalName ?? "";
  const rules = {
    acceptsTargetPort: true,
    refusesExternalName:
      settings.disablesExternalName || /^(localhost|127\.[\d.]+|::1)$/.test(externalName),
  };
  const state = backendStateOf(snapshot, backend, rules);
  if (state.state !== "down" || state.at !== "endpoints") return state;
  const owner = upstreamOwner(snapshot, controller, backend);
  return owner && isOnOrDefault(settings, owner, "service-upstream")
    ? backendStateOf(snapshot, backend, { ...rules, usesClusterIp: true })
    : state;
}

function proxied(state: BackendState, upstream: string, before: TraceStep[] = []): Answer {
  return answer("proxy", [...before, ...serviceSteps(state)], {
    service: state.service,
    ports: portsOf(state),
    upstream,
    caveats: state.state === "unseen" ? [state.text] : [],
  });
}

function servingCanaryOf(
  snapshot: Snapshot,
  controller: NginxController,
  primary: string,
): { rule: Rule; policy: ParsedIngress; alternative: BackendState } | undefined {
  const { byPrimary, deleted } = canaryPlan(snapshot, controller);
  const canary = byPrimary.get(primary);
  if (!canary?.policy || deleted.has(upstreamName(canary.backend))) return undefined;
  const alternative = upstreamStateOf(snapshot, controller, canary.backend);
  return alternative.state === "down"
    ? undefined
    : { rule: canary.rule, policy: canary.policy, alternative };
}

/** The last part of a request: the default backend, the 503, the canary and the proxying. */
export function answerFromUpstream(
  snapshot: Snapshot,
  controller: NginxController,
  request: Request,
  location: Location,
  upstream: string,
): Answer {
  const { rule } = location;
  const backend = rule?.backend;
  if (!backend) {
    const { defaultBackend } = controller.settings;
    const state = defaultBackend && upstreamStateOf(snapshot, controller, defaultBackend);
    return state && state.state !== "down"
      ? proxied(state, upstream)
      : answer("not-found", [], { status: 404 });
  }

  const plan = canaryPlan(snapshot, controller);
  const primary = upstreamStateOf(snapshot, controller, backend);
  if (plan.deleted.has(upstreamName(backend))) {
    const text = `A canary path with no primary also names ${primary.service}, which makes the controller delete this upstream.`;
    return answer(
      "unavailable",
      [{ hop: "service", state: "broken", label: primary.service, text, object: primary.ref }],
      { status: 503, service: primary.service },
    );
  }
  if (primary.state === "down") {
    const name = location.owner?.values.get("default-backend");
    const standIn =
      name === undefined
        ? undefined
        : upstreamStateOf(snapshot, controller, { namespace: backend.namespace, name });
    if (!standIn || standIn.state === "down")
      return answer("unavailable", serviceSteps(primary), {
        status: 503,
        service: primary.service,
      });
    // The stand-in's upstream is a copy of a primary's, and Ingresses with the same default-backend share it.
    const copied = [
      upstreamName(backend),
      ...(plan.byStandIn.get(`${backend.namespace}/${name}`) ?? []),
    ];
    const canaries = copied.flatMap((each) => servingCanaryOf(snapshot, controller, each) ?? []);
    if (canaries.some(({ policy }) => chooseCanary(policy, request).pick !== "primary"))
      return unknownAnswer(
        "service",
        `${primary.text} The default-backend annotation stands in, and a canary may still take a share.`,
      );
    return proxied(standIn, upstream, [
      {
        hop: "service",
        state: "broken",
        label: primary.service,
        text: `${primary.text} The default-backend annotation stands in.`,
        object: primary.ref,
      },
    ]);
  }

  const canary = servingCanaryOf(snapshot, controller, upstreamName(backend));
  if (!canary) return proxied(primary, upstream);
  const { alternative } = canary;
  if (holdsAffinityCookie(location.owner, request))
    return unknownAnswer(
      "service",
      "The request holds a session affinity cookie, which may pin it to the primary or to the canary.",
    );

  const choice = chooseCanary(canary.policy, request);
  if (choice.pick === "unknown") return unknownAnswer("service", choice.why);
  const { values } = canary.policy;
  const why =
    choice.pick === "either"
      ? `Chance decides: ${choice.weight} requests in ${choice.total} go to the canary ${alternative.service}, and the rest to ${primary.service}.`
      : `${choice.why} picks the ${choice.pick}.`;
  const triggers = canaryTriggers((name) => values.get(name));
  const step = canaryStep(rule, canary.rule, { pick: choice.pick, why, triggers });
  if (choice.pick !== "either")
    return proxied(choice.pick === "canary" ? alternative : primary, upstream, [step]);
  return {
    ...proxied(primary, upstream, [step]),
    candidates: [
      { service: primary.service, share: percent(1 - choice.weight / choice.total) },
      { service: alternative.service, share: percent(choice.weight / choice.total) },
    ],
    ports: portsOf(primary, alternative),
    caveats: [why],
  };
}

function holdsAffinityCookie(owner: ParsedIngress | undefined, request: Request): boolean {
  return (
    owner?.values.get("affinity") === "cookie" &&
    cookieOf(request, owner.values.get("session-cookie-name") ?? "INGRESSCOOKIE") !== undefined
  );
}
