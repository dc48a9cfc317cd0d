import type { Rule } from "@/lib/route-kinds/types";
import { entryOf } from "@/lib/shared/collections";
import { hiddenValue, rangesValue, type GuardValue } from "@/lib/snapshot/guard-values";
import type { Ingress, KubeObject } from "@/lib/snapshot/objects";
import { annotationPath, refOf } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { internalGuard } from "../../balancers";
import type { Guard, GuardKind, RuleGuards } from "../../guards";
import { sameRule } from "../../rules";
import type { Answer, Request } from "../../types";
import { albKey, albValue } from "./annotations";
import { loadBalancerOf } from "./load-balancer";
import { effectiveValue, memberOf } from "./member";

const OF_RULE: Record<string, GuardKind> = {
  "auth-type": "external-auth",
  "jwt-validation": "external-auth",
};

/** Whichever member sets one of these, it guards the others too. */
const OF_GROUP: Record<string, GuardKind> = {
  "inbound-cidrs": "allowlist",
  "security-group-prefix-lists": "allowlist",
  "mutual-authentication": "client-certificate",
  "wafv2-acl-arn": "firewall",
  "wafv2-acl-name": "firewall",
  "waf-acl-id": "firewall",
};

export function albGuardKind(name: string): GuardKind | undefined {
  return entryOf(OF_RULE, name) ?? entryOf(OF_GROUP, name);
}

function guardValueOf({ metadata }: KubeObject, setting: string, value: string): GuardValue {
  if (setting === "inbound-cidrs") return rangesValue(value);
  if (setting !== "auth-type") return hiddenValue(value);
  // Other annotations name the provider, and say what happens to a caller who is not logged in.
  const details = Object.entries(metadata.annotations ?? {}).filter(([key]) =>
    key.startsWith(albKey("auth-")),
  );
  return { value, ...hiddenValue(details.sort()) };
}

function guardsOn(object: KubeObject, table: Record<string, GuardKind>): Guard[] {
  return Object.entries(table).flatMap(([setting, kind]) => {
    const value = albValue(object, setting);
    const isOff =
      !value ||
      value === "none" ||
      (setting === "auth-type" &&
        albValue(object, "auth-on-unauthenticated-request") === "allow") ||
      value.includes("0.0.0.0/0") ||
      (kind === "client-certificate" && !value.includes("verify"));
    const source = { object: refOf(object), field: annotationPath(albKey(setting)) };
    return isOff ? [] : { kind, setting, ...guardValueOf(object, setting, value), source };
  });
}

/** Over HTTPS where the Ingress has such a listener: an ALB logs nobody in over HTTP. */
export function albGuardsOf(snapshot: Snapshot, ingress: Ingress, rule: Rule): RuleGuards {
  const { ports, rules, settings } = memberOf(snapshot, ingress);
  const { members } = loadBalancerOf(snapshot, ingress);
  const { backend } = rule;
  const service = backend && present(snapshot.get("Service", backend.namespace, backend.name));
  const login = service && albValue(service, "auth-type") !== undefined ? service : ingress;
  const guards = [
    ...([...ports.values()].includes("HTTPS") ? guardsOn(login, OF_RULE) : []),
    ...members.flatMap((member) => guardsOn(member.ingress, OF_GROUP)),
  ];

  const { params } = settings;
  if (params?.spec?.inboundCIDRs?.length && !params.spec.inboundCIDRs.includes("0.0.0.0/0"))
    guards.push({
      kind: "allowlist",
      setting: "inboundCIDRs",
      ...rangesValue(params.spec.inboundCIDRs.join()),
      source: { object: refOf(params), field: ["spec", "inboundCIDRs"] },
    });
  const testsAddress = rules
    .find((each) => sameRule(each.rule, rule))
    ?.conditions.some(({ on }) => on === "source-ip");
  if (testsAddress)
    guards.push({
      kind: "allowlist",
      setting: "source-ip",
      source: { object: rule.source, field: rule.field },
    });
  const hasOwnGroups = members.some((member) => albValue(member.ingress, "security-groups"));
  return {
    guards,
    unseen: hasOwnGroups ? "We cannot see the load balancer's security groups." : settings.unseen,
  };
}

/** An ALB is internal unless a member of its group, or their class, says otherwise. */
export function albFrontGuardsOf(snapshot: Snapshot, ingress: Ingress): Guard[] {
  const { members } = loadBalancerOf(snapshot, ingress);
  if (members.some((member) => effectiveValue(member, "scheme") === "internet-facing")) return [];
  const setter = members.find((member) => effectiveValue(member, "scheme"));
  const params = setter?.settings.params;
  return [
    internalGuard(
      setter ? "scheme" : "the default scheme",
      params?.spec?.scheme
        ? { object: refOf(params), field: ["spec", "scheme"] }
        : { object: refOf(setter?.ingress ?? ingress), field: annotationPath(albKey("scheme")) },
    ),
  ];
}

export function withAlbGuards(snapshot: Snapshot, { scheme }: Request, result: Answer): Answer {
  const { rule, service } = result;
  const ingress = rule && present(snapshot.get("Ingress", rule.source.namespace, rule.source.name));
  if (!ingress || !service) return result;
  const { guards, unseen } = albGuardsOf(snapshot, ingress, rule);
  const needsTls = ({ kind }: Guard): boolean =>
    kind === "external-auth" || kind === "client-certificate";
  return {
    ...result,
    guards: guards.filter((guard) => scheme === "https" || !needsTls(guard)),
    guardsUnseen: result.guardsUnseen ?? unseen,
  };
}
