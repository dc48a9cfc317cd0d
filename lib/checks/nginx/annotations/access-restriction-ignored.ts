import { perString } from "@/lib/shared/collections";
import {
  isTraefik,
  claimByNginxProvider,
  NGINX_PREFIX,
  UNDERSTOOD_ANNOTATIONS,
} from "@/lib/routing/models/traefik";
import { restrictionsLost, restrictsAccess, type Guard } from "@/lib/routing/guards";
import { allowedRanges, guardsAskedBy, nginxGuardsOf } from "@/lib/routing/models/nginx/guards";
import { canaryPlan } from "@/lib/routing/models/nginx/canary";
import { annotationParts, isOn } from "@/lib/routing/models/nginx/load";
import { serverOf } from "@/lib/routing/models/nginx/server";
import { rulesOf, hostsOf } from "@/lib/route-kinds";
import { allowsEveryone } from "@/lib/routing/ranges";
import { describeRule, ruleKey } from "@/lib/routing/rules";
import type { Ingress } from "@/lib/snapshot/objects";
import { annotationPath, describe, nameOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../../causes";
import { defineCheck, fault, notChecked } from "../../define";
import {
  claimsFor,
  ingressUrls,
  nginxKey,
  nginxIngressOf,
  type NginxIngress,
} from "../../ingress-facts";
import { asksForRestriction, whatRemains } from "./restrictions";

interface Lapse {
  /** The annotation's full key. */
  key: string;
  why: string;
  /** Why the restriction may be in force after all. */
  unseen?: string;
}

const mayRestrict = perString((key) => /\/auth-|-source-range$/.test(key));

/** Annotations that show that a check was meant, and the one that turns it on. */
const SWITCHES = [
  ["auth-secret", "auth-type", "password"],
  ["auth-signin", "auth-url", "external-auth"],
  ["auth-tls-verify-client", "auth-tls-secret", "client-certificate"],
  ["auth-tls-match-cn", "auth-tls-secret", "client-certificate"],
] as const;

function* switchedOff(snapshot: Snapshot, nginxIngress: NginxIngress): Generator<Lapse> {
  const { controller, loaded } = nginxIngress;
  const written = new Map(loaded.written);
  for (const [name, needed, kind] of SWITCHES) {
    const value = written.get(name)?.trim();
    if (!value || /^(off|optional)/.test(value) || written.get(needed)?.trim()) continue;
    const served = rulesOf(loaded.ingress).flatMap(
      (rule) => nginxGuardsOf(snapshot, controller, rule) ?? [],
    );
    // The ConfigMap's login, or another Ingress's CA on this host, may do the job. So may a second login.
    const isLogin = (other: Guard): boolean =>
      other.kind === "password" || other.kind === "external-auth";
    const open = served.find(
      ({ guards }) =>
        !guards.some((guard) =>
          kind === "client-certificate" ? guard.kind === kind : isLogin(guard),
        ),
    );
    if (!open || (name === "auth-signin" && written.has("enable-global-auth"))) continue;
    yield {
      key: nginxKey(nginxIngress, name),
      why: `It does nothing without ${needed}. ${whatRemains(snapshot, nginxIngress)}`,
      unseen:
        kind === "password"
          ? undefined
          : kind === "external-auth"
            ? open.unseen
            : snapshot.coverage.Ingress?.reason,
    };
    if (kind === "client-certificate") return;
  }
}

function waivedBySatisfy(
  snapshot: Snapshot,
  nginxIngress: NginxIngress,
  asked: Guard[],
): Lapse | undefined {
  const { controller, loaded } = nginxIngress;
  const served = rulesOf(loaded.ingress).flatMap(
    (rule) => nginxGuardsOf(snapshot, controller, rule) ?? [],
  );
  const isLost = ({ setting }: Guard): boolean =>
    served.every(({ guards }) => !guards.some((guard) => guard.setting === setting));
  const lost = asked.find((guard) => guard.kind !== "client-certificate" && isLost(guard));
  const allowed = allowedRanges(controller.settings, loaded);
  if (!lost || !served[0]) return undefined;
  const isWaived =
    lost.kind === "denylist" ? allowed === undefined : allowed && allowsEveryone(allowed);
  if (!isWaived) return undefined;
  return {
    key: nginxKey(nginxIngress, lost.setting),
    why: allowed
      ? "With satisfy any, an allowed address is enough, and the list of allowed addresses holds every one."
      : "With satisfy any, a caller who logs in gets through from a refused address too.",
    unseen: served[0].unseen,
  };
}

function* overruled(snapshot: Snapshot, nginxIngress: NginxIngress): Generator<Lapse> {
  const { controller, loaded } = nginxIngress;
  const asked = guardsAskedBy(controller.settings, loaded).filter(restrictsAccess);
  const [first] = asked;
  if (!first) return;

  if (isOn(loaded, "canary")) {
    for (const rule of rulesOf(loaded.ingress)) {
      const primary = canaryPlan(snapshot, controller).primaries.get(ruleKey(rule));
      const inForce = primary && nginxGuardsOf(snapshot, controller, primary);
      const [lost] = inForce ? restrictionsLost(asked, inForce.guards) : [];
      if (!primary || !lost) continue;
      const why = `A canary is guarded only as its primary is, and ${describeRule(primary)} has no such restriction.`;
      return yield { key: nginxKey(nginxIngress, lost.setting), why, unseen: inForce?.unseen };
    }
    return;
  }

  const waived =
    loaded.values.get("satisfy") === "any" && waivedBySatisfy(snapshot, nginxIngress, asked);
  if (waived) return yield waived;

  for (const host of hostsOf(loaded.ingress)) {
    const { passthrough, clientCaFrom: other } = serverOf(snapshot, controller, host) ?? {};
    if (passthrough && host !== "") {
      const why = `ssl-passthrough hands HTTPS connections for ${host} to the backend unopened, so nginx checks none of them.`;
      return yield { key: nginxKey(nginxIngress, first.setting), why };
    }
    const inForce = other ? guardsAskedBy(controller.settings, other) : [];
    const lost = asked.find(
      ({ kind, setting, value }) =>
        kind === "client-certificate" &&
        !inForce.some((guard) => guard.setting === setting && guard.value === value),
    );
    // Namespaces often hold copies of one CA, so another Secret alone proves nothing.
    const differsInName =
      lost?.setting === "auth-tls-secret" &&
      inForce.some(({ setting }) => setting === lost.setting);
    if (!lost) continue;
    if (!other) {
      const why = `Its rule for ${host} has no http section, so the controller does not read its certificate settings.`;
      return yield {
        key: nginxKey(nginxIngress, lost.setting),
        why,
        unseen: snapshot.coverage.Ingress?.reason,
      };
    }
    return yield {
      key: nginxKey(nginxIngress, lost.setting),
      why: `The certificate settings of the older ${describe(other.ingress)} hold for all of ${host}.`,
      unseen: differsInName
        ? `the auth-tls-secret of ${describe(other.ingress)} counts instead, and we do not compare CAs.`
        : undefined,
    };
  }
}

function* unreadByTraefik(snapshot: Snapshot, ingress: Ingress): Generator<Lapse> {
  const traefik = claimsFor(snapshot, ingress)
    .controllers.filter(isTraefik)
    .find((each) => claimByNginxProvider(snapshot, each, ingress)?.state === "claimed");
  for (const [key, value] of Object.entries((traefik && ingress.metadata.annotations) ?? {})) {
    const [, name] = annotationParts(key);
    if (
      key.startsWith(NGINX_PREFIX) &&
      asksForRestriction(name, value) &&
      !UNDERSTOOD_ANNOTATIONS.has(name)
    )
      yield {
        key,
        why: `The NGINX provider of ${traefik?.name} does not read it.`,
        unseen: traefik?.unmodelled?.[0],
      };
  }
}

export const accessRestrictionIgnored = defineCheck({
  id: "access-restriction-ignored",
  family: "Annotations",
  severity: "error",
  title: "Access restriction is not in force",
  description:
    "Valid ingress-nginx annotations ask for a login, a client certificate or an address filter, and do nothing: `auth-secret` without `auth-type`, `auth-signin` without `auth-url`, certificate settings without `auth-tls-secret` or behind an older Ingress's, any of them with TLS passthrough or only on a canary, one that `satisfy: any` waives, or one that Traefik's NGINX provider does not read.",
  remedy: "Add the missing annotation, or set the restriction where it applies.",
  subjects: ["Ingress"],
  reads: ["controllers", "Secret"],
  needs: ["workloads"],
  when: ({ object }) => Object.keys(object.metadata.annotations ?? {}).some(mayRestrict),
  *run({ snapshot, object: ingress }) {
    const nginxIngress = nginxIngressOf(snapshot, ingress);
    const lapses = [
      ...(nginxIngress && !nginxIngress.loaded.dropped
        ? [...switchedOff(snapshot, nginxIngress), ...overruled(snapshot, nginxIngress)]
        : []),
      ...unreadByTraefik(snapshot, ingress),
    ];
    for (const { key, why, unseen } of lapses) {
      const [, name] = annotationParts(key);
      yield unseen
        ? notChecked(`Whether the restriction that ${name} asks for is in force`, unseen)
        : fault({
            key: name,
            at: annotationPath(key),
            summary: `The access restriction that ${name} asks for on Ingress ${nameOf(ingress)} is not in force.`,
            detail: why,
            urls: ingressUrls(snapshot, [ingress]),
            symptomOf: [CAUSE.guard(ingress)],
          });
    }
  },
});
