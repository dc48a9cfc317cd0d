import { defaultRuleOf, pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import type { Backend, Rule } from "@/lib/route-kinds/types";
import { groupBy } from "@/lib/shared/collections";
import type { Ingress, Service } from "@/lib/snapshot/objects";
import { placeholdersUnder } from "@/lib/snapshot/placeholders";
import { annotationPath, describe, nameOf, qualifiedName, refOf } from "@/lib/snapshot/refs";
import { defineQuery, objectAt, present, type Snapshot } from "@/lib/snapshot/snapshot";
import { backendStateOf, findPort } from "../../backends";
import { parseBool } from "../../flags";
import { albKey, albValue, isUnreadable } from "./annotations";
import { buildRule, type Refuse } from "./build-rule";
import { parseListenPorts } from "./json-annotations";
import type { AlbRule, Obstacle, Protocol } from "./rules";
import { classSettingsOf, defaultTargetType, type ClassSettings } from "./settings";

/** One Ingress as the controller reads it, before it is merged with the rest of its group. */
export interface GroupMember {
  ingress: Ingress;
  settings: ClassSettings;
  /** Missing when it has a load balancer to itself. */
  group?: string;
  /** The controller passes it over, so it blocks nobody else. */
  isLeftOut: boolean;
  order: number;
  ports: Map<number, Protocol>;
  rules: AlbRule[];
  defaultRule?: AlbRule;
  obstacles: Obstacle[];
  /** Services that work only if the default target type, which we cannot see, is ip. */
  needIpTargets: string[];
  /** Why its listeners or the order of its rules are not known. */
  unseen?: string;
}

const ALLOWED_VALUES: Record<string, string[]> = {
  scheme: ["internal", "internet-facing"],
  "target-type": ["instance", "ip"],
  "backend-protocol": ["HTTP", "HTTPS"],
  "backend-protocol-version": ["HTTP1", "HTTP2", "GRPC"],
  "healthcheck-protocol": ["HTTP", "HTTPS"],
  "ip-address-type": ["ipv4", "dualstack", "dualstack-without-public-ipv4"],
  "auth-type": ["none", "cognito", "oidc"],
};

const WHOLE_NUMBERS = `ssl-redirect group.order healthcheck-interval-seconds
  healthcheck-timeout-seconds healthy-threshold-count unhealthy-threshold-count`.split(/\s+/);

const DECIDE_ROUTING = ["listen-ports", "ssl-redirect", "group.order", "use-regex-path-match"];

const GROUP_NAME = /^([a-z0-9][-a-z0-9.]{0,61})?[a-z0-9]$/;

/** With its default backend. */
export function allRulesOf({ rules, defaultRule }: GroupMember): AlbRule[] {
  return defaultRule ? [...rules, defaultRule] : rules;
}

/** A setting of the class beats the annotation. */
export function effectiveValue(
  { ingress, settings }: Pick<GroupMember, "ingress" | "settings">,
  name: string,
): string | undefined {
  const spec = settings.params?.spec;
  const ofClass: Record<string, string | undefined> = {
    scheme: spec?.scheme,
    "target-type": spec?.targetType,
    "ssl-redirect": spec?.sslRedirectPort,
    "group.name": spec?.group?.name,
    "inbound-cidrs": spec?.inboundCIDRs?.join(","),
  };
  // EKS Auto Mode takes a group from the class alone.
  if (name === "group.name" && settings.isAutoMode) return ofClass[name] || undefined;
  return ofClass[name] || albValue(ingress, name);
}

function refuseBadValues(member: Pick<GroupMember, "ingress" | "settings">, refuse: Refuse): void {
  const check = (name: string, isValid: (value: string) => boolean, wanted: string): void => {
    const value = effectiveValue(member, name);
    if (value === undefined || isUnreadable(value) || isValid(value)) return;
    const allowed = ALLOWED_VALUES[name];
    refuse({
      field: annotationPath(albKey(name)),
      reason: `${name} is ${JSON.stringify(value)}, and must be ${wanted}`,
      cause: allowed && { is: "value", name, allowed },
    });
  };
  for (const [name, allowed] of Object.entries(ALLOWED_VALUES))
    check(name, (value) => allowed.includes(value), allowed.join(" or "));
  for (const name of WHOLE_NUMBERS)
    check(name, (value) => /^[-+]?\d+$/.test(value), "a whole number");
  check("group.order", (value) => !(Math.abs(Number(value)) > 1000), "from -1000 to 1000");
  check("load-balancer-name", (value) => value.length <= 32, "32 characters at most");
  check("use-regex-path-match", (value) => parseBool(value) !== undefined, "true or false");
}

function listenPortsOf(
  ingress: Ingress,
  { params }: ClassSettings,
  refuse: Refuse,
): GroupMember["ports"] {
  const written = albValue(ingress, "listen-ports");
  if (written !== undefined && !isUnreadable(written)) {
    const parsed = parseListenPorts(written);
    if ("value" in parsed) return parsed.value;
    const field = annotationPath(albKey("listen-ports"));
    refuse({ field, reason: `listen-ports ${parsed.problem}` });
  }
  // spec.tls alone opens no HTTPS listener.
  const hasCertificate =
    albValue(ingress, "certificate-arn") ||
    parseBool(albValue(ingress, "create-acm-cert")) ||
    (params?.spec?.certificateArn ?? params?.spec?.certificateARNs)?.length;
  return new Map([hasCertificate ? [443, "HTTPS"] : [80, "HTTP"]]);
}

/** Paths are sorted within one entry of `spec.rules`: Exact, the longest Prefix, then the rest. */
function sortedRulesOf(ingress: Ingress): Rule[] {
  const rank = ({ pathType, path }: Rule): number =>
    pathType === "Exact" ? Number.MIN_SAFE_INTEGER : pathType === "Prefix" ? -path.length : 1;
  return [...groupBy(pathRulesOf(ingress), ({ field }) => field[2]).values()].flatMap((rules) =>
    rules.toSorted((a, b) => rank(a) - rank(b)),
  );
}

export function targetTypeOf(
  snapshot: Snapshot,
  { ingress, settings }: Pick<GroupMember, "ingress" | "settings">,
  service: Service,
): string | undefined {
  if (settings.unseen ?? settings.isAssumed) return undefined;
  const chosen =
    settings.params?.spec?.targetType ??
    albValue(service, "target-type") ??
    albValue(ingress, "target-type");
  if (chosen !== undefined) return chosen;
  return settings.isAutoMode ? "ip" : defaultTargetType(snapshot);
}

function checkTargets(snapshot: Snapshot, member: GroupMember, refuse: Refuse): void {
  for (const { rule, action } of allRulesOf(member)) {
    if (action.type !== "forward") continue;
    const { field } = rule;
    for (const backend of action.targets.flatMap((target): Backend | [] => target.backend ?? [])) {
      const name = `Service ${qualifiedName(backend)}`;
      const found = snapshot.get("Service", backend.namespace, backend.name);
      // A rule whose only Service is missing answers 503 instead.
      if (found.state === "absent" && action.targets.length > 1)
        refuse({ field, reason: `${name}, one of an action's targets, does not exist` });
      const service = present(found);
      if (!service) continue;

      const port = findPort(service, backend.port);
      if (!port && backendStateOf(snapshot, backend).state === "down")
        refuse({
          field,
          reason: `${name} has no port ${backend.port}`,
          cause: { is: "missing-port", backend },
        });
      const { type = "ClusterIP", allocateLoadBalancerNodePorts } = service.spec ?? {};
      const hasNodePort =
        type === "NodePort" ||
        (type === "LoadBalancer" && (allocateLoadBalancerNodePorts !== false || port?.nodePort));
      if (hasNodePort || placeholdersUnder(service, ["spec", "type"]).length > 0) continue;
      const targetType = targetTypeOf(snapshot, member, service);
      const asked = albValue(service, "target-type") ?? albValue(member.ingress, "target-type");
      if (targetType === undefined && asked !== "ip") member.needIpTargets.push(name);
      if (targetType === "instance")
        refuse({
          field,
          reason: `its target type is instance, which needs a NodePort, and ${name} is of type ${type}`,
          cause: { is: "instance-target", backend },
        });
    }
  }
}

export const memberOf = defineQuery(
  "alb-member",
  nameOf,
  (snapshot: Snapshot, given: Ingress): GroupMember => {
    const ingress = (objectAt(snapshot, refOf(given)) as Ingress | undefined) ?? given;
    const settings = classSettingsOf(snapshot, ingress);
    const obstacles: Obstacle[] = [];
    const refuse: Refuse = (obstacle) => {
      if (!obstacles.some(({ reason }) => reason === obstacle.reason))
        obstacles.push({ ...obstacle, ingress: refOf(ingress) });
    };

    const group = effectiveValue({ ingress, settings }, "group.name");
    if (settings.refusal) refuse({ field: ["spec", "ingressClassName"], reason: settings.refusal });
    else if (group !== undefined && !isUnreadable(group) && !GROUP_NAME.test(group))
      refuse({
        field: annotationPath(albKey("group.name")),
        reason: "a group name takes at most 63 lower-case letters, digits, dashes and dots",
      });
    const isLeftOut = obstacles.length > 0;
    refuseBadValues({ ingress, settings }, refuse);

    const fallback = defaultRuleOf(ingress);
    const unreadable = DECIDE_ROUTING.find((name) => isUnreadable(albValue(ingress, name)));
    const member: GroupMember = {
      ingress,
      settings,
      group: isLeftOut ? undefined : group,
      isLeftOut,
      order: Number(albValue(ingress, "group.order")) || 0,
      ports: listenPortsOf(ingress, settings, refuse),
      rules: sortedRulesOf(ingress).map((rule) => buildRule(ingress, rule, refuse)),
      defaultRule: fallback && buildRule(ingress, fallback, refuse),
      obstacles,
      needIpTargets: [],
      unseen: unreadable && `We cannot read ${unreadable} of ${describe(ingress)}.`,
    };
    checkTargets(snapshot, member, refuse);
    return member;
  },
);
