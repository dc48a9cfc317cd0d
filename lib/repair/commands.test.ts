import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { kubectlCommand } from "./commands";

const object = { kind: "Ingress", namespace: "shop", name: "cart" } as const;
const value = `/$2 it's "$(echo x)" \`echo y\` \\n\n%s \u009b`;

/** Runs the command in a real shell, with a kubectl that prints its arguments and input. */
const shell = (command) =>
  execFileSync("sh", ["-c", `kubectl() { printf '%s\\n' "$@"; cat; }; ${command}`], { input: "" })
    .toString()
    .trimEnd()
    .split("\n");

it("hands kubectl the patch unchanged, whatever it holds", () => {
  const patch = [{ op: "replace", path: "/spec/x", value }];
  const command = kubectlCommand({ object, patch }, "my context");
  const words = shell(command);
  expect(words.slice(0, -1)).toEqual([
    "--context=my context",
    "--namespace=shop",
    "patch",
    "ingresses.networking.k8s.io/cart",
    "--type=json",
    "-p",
  ]);
  expect(JSON.parse(words.at(-1))).toEqual(patch);
  expect(command).not.toMatch(/\p{Cc}/u);
});

it("pipes a new object in unchanged", () => {
  expect(JSON.parse(shell(kubectlCommand({ object, create: { value } })).at(-1))).toEqual({
    value,
  });
});
