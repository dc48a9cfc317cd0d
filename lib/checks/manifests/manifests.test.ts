import { expect } from "vitest";
import { listAll } from "@/lib/snapshot/snapshot";
import { app, ingress, manifest } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { testCheck, unstored } from "@/tests/support/checks";

const cluster = [nginxController(), app("shop/cart")];
const legacy = unstored(
  manifest("extensions/v1beta1", "Ingress", "shop/cart", {
    spec: {
      ingressClassName: "nginx",
      backend: { serviceName: "cart", servicePort: 80 },
      rules: [
        {
          host: "cart.example.test",
          http: { paths: [{ path: "/a", backend: { serviceName: "cart", servicePort: "http" } }] },
        },
      ],
    },
  }),
);

testCheck("api-version-removed", {
  healthy: { v1: [cluster, ingress("shop/cart")] },
  faulty: {
    v1beta1: {
      objects: [cluster, legacy],
      says: /extensions\/v1beta1/,
      safe: true,
      after: (snapshot) =>
        expect(listAll(snapshot, "Ingress").items[0].spec).toEqual({
          ingressClassName: "nginx",
          defaultBackend: { service: { name: "cart", port: { number: 80 } } },
          rules: [
            {
              host: "cart.example.test",
              http: {
                paths: [
                  {
                    path: "/a",
                    pathType: "ImplementationSpecific",
                    backend: { service: { name: "cart", port: { name: "http" } } },
                  },
                ],
              },
            },
          ],
        }),
    },
  },
});

const queues = (queueVerdict) => [
  {
    ...manifest("v1", "ConfigMap", "yunikorn/yunikorn-configs", {
      data: { "queues.yaml": "partitions: []" },
    }),
    notes: { queueVerdict },
  },
];

testCheck("yunikorn-queues", {
  healthy: { "a yes": queues({ state: "allowed" }) },
  notChecked: { "no answer": queues({ state: "unchecked", reason: "It is down." }) },
  faulty: {
    "a no": {
      objects: queues({ state: "refused", reason: "invalid queue name" }),
      says: /invalid queue name/,
    },
  },
});
