import { expect, it } from "vitest";
import { groupNotChecked } from "./not-checked";

const ingress = (name: string) => ({ kind: "Ingress" as const, namespace: "shop", name });
const ofKind = (check: string, reason: string) => ({ check, reason, count: 0, objects: [] });
const about = (check: string, reason: string, name: string, count = 1) => ({
  check,
  reason,
  count,
  objects: [ingress(name)],
});

it("gives a reason once, whatever it hid and from whichever check", () => {
  expect(
    groupNotChecked([
      ofKind("a", "you may not list nodes"),
      ofKind("a", "you may not list services in every namespace"),
      about("b", "IngressClass nginx: you may not list ingressclasses", "cart"),
      about("c", "IngressClass edge: you may not list ingressclasses", "pay"),
      ofKind("d", "you may not list ingresses in every namespace"),
    ]),
  ).toEqual([
    {
      reason: "You may not list nodes and ingressclasses.",
      affected:
        "IngressClass nginx and IngressClass edge, for Ingress shop/cart and Ingress shop/pay",
      checks: ["a", "b", "c"],
    },
    { reason: "You may not list services and ingresses in every namespace.", checks: ["a", "d"] },
  ]);
});

it("keeps a reason whole when it holds a colon, and apart from one with another cause", () => {
  const groups = groupNotChecked([
    ofKind("a", "services could not be listed: timeout"),
    about("b", "Service shop/cart: services could not be listed: timeout", "cart", 9),
    ofKind("c", "pods could not be listed: HTTP 500"),
  ]);
  expect(groups.map(({ reason, affected }) => [reason, affected])).toEqual([
    [
      "services could not be listed: timeout.",
      "Service shop/cart, for Ingress shop/cart and others",
    ],
    ["pods could not be listed: HTTP 500.", undefined],
  ]);
});

it("adds the reasons that no check has given to those that one has", () => {
  expect(
    groupNotChecked([ofKind("a", "listing pods is forbidden")], ["listing nodes is forbidden"]),
  ).toEqual([{ reason: "Listing pods and nodes is forbidden.", checks: ["a"] }]);
});
