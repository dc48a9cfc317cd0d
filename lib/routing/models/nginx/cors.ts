import type { Request } from "../../types";
import { isOn, type ParsedIngress } from "./load";

const ORIGIN = /^([a-z]+:\/\/(\*\.)?[A-Za-z\d.-]*(:\d+)?|null)$/;

/** With enable-cors, nginx answers every OPTIONS request from an allowed origin, preflight or not. */
export function answersAsPreflight(owner: ParsedIngress, { method, headers }: Request): boolean {
  if (method !== "OPTIONS" || !isOn(owner, "enable-cors")) return false;
  const origins = (owner.values.get("cors-allow-origin") ?? "*")
    .split(",")
    .map((each) => each.trim());
  if (origins.includes("*")) return true;
  return origins
    .filter((origin) => ORIGIN.test(origin))
    .map((origin) => origin.replaceAll(".", "\\.").replace("*", "[a-z\\d-]+"))
    .some((pattern) => new RegExp(`${pattern}$`, "i").test(headers.origin ?? ""));
}
