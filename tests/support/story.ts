import { app, ingress, manifest, service } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { kubeRayOperator, rayCluster } from "@/lib/sources/sample/operators";

/** Two of these differ only after their 40th character. */
export const longHost = (name) => `payments-gateway.internal.europe-west4.${name}.example.test`;

/** One Ingress that sends two hosts to a port that the Service lacks, and a third to one it has. */
export function hostsOnMissingPort() {
  const ruleOf = (name, port) =>
    ingress("shop/till", { host: longHost(name), service: "till", port }).spec.rules;
  const rules = [...ruleOf("one", 81), ...ruleOf("two", 81), ...ruleOf("fine", 80)];
  const till = ingress("shop/till");
  return [...app("shop/till"), { ...till, spec: { ...till.spec, rules } }];
}

/** A RayCluster that a hand-written Ingress reaches through `through`, and with no rewrite. */
export function rayBehind(name, through, selector) {
  return [
    ...rayCluster(`ml/${name}`, { annotations: {}, generated: null }),
    ...service(`ml/${through}`, {
      selector: { "ray.io/cluster": name, ...selector },
      ports: [{ name: "dashboard", port: 8265 }],
    }),
    ingress(`ml/${name}`, { path: "/ray", service: through, port: 8265 }),
  ];
}

/** Those, a private RayCluster, and healthy routes up to 600 in all. */
export function crowdedCluster() {
  return [
    ...["shop", "ml"].map((name) => manifest("v1", "Namespace", name)),
    ...nginxController(),
    ...kubeRayOperator("1.7.0"),
    ...hostsOnMissingPort(),
    ...rayBehind("tuner", "by-hand", { "ray.io/node-type": "head" }),
    ...rayCluster("ml/private", { annotations: {}, generated: null }),
    ...app("shop/customer-notification-preferences-frontend"),
    ...Array.from({ length: 596 }, (_, index) =>
      ingress(`shop/customer-notification-preferences-tenant-${index}`, {
        host: longHost(`tenant-${index % 150}`),
        path: `/preferences/v${Math.floor(index / 150)}`,
        service: "customer-notification-preferences-frontend",
      }),
    ),
  ];
}
