import { readFileSync } from "node:fs";
import path from "node:path";
import { ROOT } from "./tools";

export const CLUSTER_FILE = "examples/cluster.yaml";
export const WRONG_PORT_FILE = "examples/wrong-port.yaml";

export const CLUSTER = readFileSync(path.join(ROOT, CLUSTER_FILE), "utf8");
export const WRONG_PORT = readFileSync(path.join(ROOT, WRONG_PORT_FILE), "utf8");

/** The line of WRONG_PORT that holds its fault. */
export const WRONG_PORT_LINE =
  WRONG_PORT.split("\n").findIndex((line) => line.includes("9090")) + 1;

export const RIGHT_PORT = WRONG_PORT.replace("9090", "80");

/** An error that no later object could cure. */
export const BAD_PATTERN = RIGHT_PORT.replace("path: /", "path: /pay(/|$")
  .replace("Prefix", "ImplementationSpecific")
  .replace("spec:", '  annotations:\n    nginx.ingress.kubernetes.io/use-regex: "true"\nspec:');
