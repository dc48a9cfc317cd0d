import { expect, it } from "vitest";
import { nameOnce } from "./object-once";

it.each([
  ["Ingress", "Ingress shop/cart has no class.", "Ingress shop/cart has no class."],
  ["Ingress", "No one takes Ingress shop/cart.", "No one takes Ingress shop/cart."],
  [
    "Ingress",
    "Service cart has no port 80, which Ingress shop/cart asks for.",
    "Service cart has no port 80, which Ingress shop/cart asks for.",
  ],
  ["Service", "Service cart selects no pod.", "Service shop/cart selects no pod."],
  ["Ingress", "Ingresses a/b and shop/cart clash.", "Ingresses a/b and shop/cart clash."],
  ["Deployment", "Traefik (shop/cart) is down.", "Traefik (Deployment shop/cart) is down."],
  // Namesakes and longer names are other objects.
  ["Service", "Traefik (shop/cart) is down.", "Service shop/cart: Traefik (shop/cart) is down."],
  ["Ingress", "Service shop/cart is gone.", "Ingress shop/cart: Service shop/cart is gone."],
  ["Ingress", "Ingress shop/cart-v2 wins.", "Ingress shop/cart: Ingress shop/cart-v2 wins."],
] as const)("%s shop/cart in %j", (kind, summary, headline) => {
  const object = { kind, namespace: "shop", name: "cart" };
  expect(nameOnce(summary, object).join("")).toBe(headline);
});
