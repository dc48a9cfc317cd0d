import { expect } from "vitest";
import { objectAt } from "@/lib/snapshot/snapshot";
import { app, ingress, manifest, node, service, workload } from "@/lib/sources/sample/builders";
import { helmChartConfig, nginxController, rke2Cluster } from "@/lib/sources/sample/controllers";
import { NOW, testCheck, unstored, warningEvent, withStatus } from "@/tests/support/checks";

const balancer = (options = {}, id = "db/postgres") =>
  service(id, {
    ports: [{ port: 5432 }],
    ...options,
    spec: { type: "LoadBalancer", ...options.spec },
  });
const running = (id, image, container = {}) => workload(id, { container: { image, ...container } });
const metalLb = running("metallb-system/controller", "quay.test/metallb/controller:v0.16.1");
const pool = (spec = {}) =>
  manifest("metallb.io/v1beta1", "IPAddressPool", "metallb-system/lan", {
    spec: { addresses: ["192.0.2.240/31"], ...spec },
  });
const advertised = (spec = {}) =>
  manifest("metallb.io/v1beta1", "L2Advertisement", "metallb-system/l2", { spec });
const cloudNode = node("a", "192.0.2.1", "aws:///eu/i-1");
const site = [app("shop/cart"), ingress("shop/cart")];
const [postgres] = balancer();
const cloudError = (message) => [
  cloudNode,
  postgres,
  warningEvent(postgres, "SyncLoadBalancerFailed", message),
];
const TYPE_FIXES = ["Change the type to NodePort", "Change the type to ClusterIP"];

testCheck("load-balancer-pending", {
  healthy: { "an address": [balancer({ address: "203.0.113.1" })] },
  notChecked: { "a manifest for a cloud": [cloudNode, unstored(postgres)] },
  faulty: {
    "no provider, however new the Service": {
      objects: [balancer({ created: new Date(NOW).toISOString() })],
      says: /^error: .*no load balancer provider/,
      fixes: TYPE_FIXES,
    },
    "source ranges, which must go with the type": {
      objects: [balancer({ spec: { loadBalancerSourceRanges: ["192.0.2.0/24"] } })],
      says: /pending/,
      after: (snapshot, fix) => {
        expect(fix.consequence).toMatch(/source ranges are removed/);
        expect(objectAt(snapshot, fix.changes[0].object).spec).not.toHaveProperty(
          "loadBalancerSourceRanges",
        );
      },
    },
    "a cloud that is still at work": {
      objects: [cloudNode, balancer({ created: new Date(NOW - 60_000).toISOString() })],
      says: /^info: .*is new/,
      fixes: [],
    },
    "a cloud that stays silent": {
      objects: [cloudNode, postgres],
      says: /^error: .*seems to be installed/,
    },
    "hidden Nodes, without claiming that there is no provider": {
      objects: [postgres],
      hide: ["Node"],
      says: /cannot tell whether a provider/,
    },
    "a cloud quota": {
      objects: cloudError("TooManyLoadBalancers: exceeded"),
      says: /quota is used up/,
    },
    "cloud subnets": {
      objects: cloudError("could not find any suitable subnets"),
      says: /no usable subnet/,
    },
    kind: {
      objects: [node("k", "192.0.2.1", "kind://docker/kind/k"), postgres],
      says: /cloud-provider-kind/,
    },
    minikube: {
      objects: [node("m", "192.0.2.1", undefined, { "minikube.k8s.io/name": "m" }), postgres],
      says: /minikube tunnel/,
    },
    "MetalLB with no pool": { objects: [metalLb, postgres], says: /no address pool/ },
    "a MetalLB pool that is used up": {
      objects: [
        metalLb,
        pool(),
        advertised(),
        balancer({ address: "192.0.2.240" }, "db/a"),
        balancer({ address: "192.0.2.241" }, "db/b"),
        postgres,
      ],
      says: /pool lan is exhausted/,
    },
    "an address outside the pools": {
      objects: [
        metalLb,
        pool(),
        balancer({ annotations: { "metallb.io/loadBalancerIPs": "192.0.2.9" } }),
      ],
      says: /192.0.2.9 is outside/,
    },
    "an unknown MetalLB pool": {
      objects: [
        metalLb,
        pool(),
        balancer({ annotations: { "metallb.universe.tf/address-pool": "wan" } }),
      ],
      says: /"wan", which does not exist/,
    },
    "an unknown MetalLB pool, where the only one is full": {
      objects: [
        metalLb,
        pool({ addresses: ["192.0.2.240/32"] }),
        advertised(),
        balancer({ address: "192.0.2.240" }, "db/a"),
        balancer({ annotations: { "metallb.io/address-pool": "wan" } }),
      ],
      says: /"wan", which does not exist/,
      fixes: ["Change the type to NodePort", "Change the type to ClusterIP"],
    },
    "pools that assign nothing by themselves": {
      objects: [metalLb, pool({ autoAssign: false }), postgres],
      says: /no MetalLB pool is eligible/,
    },
    Cilium: {
      objects: [
        withStatus(postgres, {
          conditions: [
            { type: "cilium.io/IPAMRequestSatisfied", status: "False", reason: "out_of_ips" },
          ],
        }),
      ],
      says: /Cilium's address pools are exhausted/,
    },
    "kube-vip for the control plane only": {
      objects: [running("kube-system/kube-vip", "ghcr.test/kube-vip/kube-vip:v1.0.0"), postgres],
      says: /svc_enable/,
    },
    "kube-vip with no pool": {
      objects: [
        running("kube-system/vip-cloud", "ghcr.test/kube-vip/kube-vip-cloud-provider:v0.0.12"),
        postgres,
      ],
      says: /ConfigMap kubevip/,
    },
    "an unserved class": {
      objects: [metalLb, pool(), balancer({ spec: { loadBalancerClass: "example.test/lb" } })],
      says: /^warning: .*nothing that we know serves/,
    },
    "RKE2, creating the HelmChartConfig with the chart's policy": {
      objects: [rke2Cluster(), site],
      says: /1 Ingress has no address/,
      after: (snapshot, fix) => {
        expect(fix.changes[0].create.spec).toEqual({
          failurePolicy: "retry",
          valuesContent:
            "controller:\n  service:\n    enabled: false\n  publishService:\n    enabled: false\n",
        });
        expect(
          objectAt(snapshot, { kind: "Ingress", namespace: "shop", name: "cart" }).status
            .loadBalancer.ingress,
        ).toEqual([{ ip: "192.0.2.1" }, { ip: "192.0.2.2" }]);
      },
    },
    "RKE2, keeping existing values and comments": {
      objects: [
        rke2Cluster(),
        helmChartConfig(
          "# ours\ncontroller:\n  config:\n    hsts: 'off' # legacy\n    mode: 0755\n    on: yes\n  service:\n",
        ),
        site,
      ],
      says: /RKE2/,
      after: (_snapshot, fix) =>
        expect(fix.changes[0].patch.at(-1).value).toBe(
          "# ours\ncontroller:\n  config:\n    hsts: 'off' # legacy\n    mode: 0755\n    on: yes\n  service:\n    enabled: false\n  publishService:\n    enabled: false\n",
        ),
    },
    "RKE2 with a comment as its only values": {
      objects: [rke2Cluster(), helmChartConfig("# nothing yet\n"), site],
      says: /RKE2/,
      after: (_snapshot, fix) =>
        expect(fix.changes[0].patch.at(-1).value).toMatch(/^# nothing yet\n+controller:/),
    },
    "RKE2 with broken values": {
      objects: [rke2Cluster(), helmChartConfig("controller: [\n"), site],
      says: /not a plain YAML map/,
      fixes: TYPE_FIXES,
    },
    "RKE2 with values behind an anchor": {
      objects: [rke2Cluster(), helmChartConfig("base: &b {a: 1}\ncontroller:\n  <<: *b\n"), site],
      says: /not a plain YAML map/,
    },
    "RKE2 pods that hold no node ports": {
      objects: [rke2Cluster({ onNodes: false }), site],
      says: /needs the Service/,
      fixes: TYPE_FIXES,
    },
  },
});

testCheck("load-balancer-needless", {
  healthy: {
    "a controller that needs its Service": [rke2Cluster({ onNodes: false, address: "192.0.2.10" })],
    "one that no chart installed": [nginxController({ onNodes: true })],
  },
  faulty: {
    "one that got an address": {
      objects: [rke2Cluster({ address: "192.0.2.10" })],
      says: /^info/,
      after: (_snapshot, fix) =>
        expect(fix.consequence).toMatch(/DNS record that points at 192.0.2.10/),
    },
  },
});

const addressed = [metalLb, pool(), balancer({ address: "192.0.2.241" })];

testCheck("load-balancer-not-advertised", {
  healthy: {
    "an advertisement for all pools": [addressed, advertised()],
    "one for this pool": [addressed, advertised({ ipAddressPools: ["lan"] })],
  },
  notChecked: { "hidden advertisements": { objects: addressed, hide: ["BGPAdvertisement"] } },
  faulty: {
    "one for another pool": {
      objects: [addressed, advertised({ ipAddressPools: ["wan"] })],
      says: /Nothing advertises 192.0.2.241/,
    },
  },
});

const withPort = (port) => [
  withStatus(postgres, { loadBalancer: { ingress: [{ ip: "203.0.113.1", ports: [port] }] } }),
];

testCheck("load-balancer-port-error", {
  healthy: { "a port with no error": withPort({ port: 5432 }) },
  faulty: {
    "an error": {
      objects: withPort({ port: 5432, error: "MixedProtocolNotSupported" }),
      says: /MixedProtocolNotSupported on port 5432/,
    },
  },
});
