import { BACKEND_CHECKS } from "./backends";
import { CLASS_CHECKS } from "./classes";
import { CONTROLLER_CHECKS } from "./controllers";
import type { Check } from "./define";
import { LOAD_BALANCER_CHECKS } from "./load-balancers";
import { TRAEFIK_CHECKS } from "./traefik";

/** Within one severity, findings are listed in this order: the widest causes first. */
export const CHECKS: readonly Check[] = [
  ...CONTROLLER_CHECKS,
  ...LOAD_BALANCER_CHECKS,
  ...CLASS_CHECKS,
  ...BACKEND_CHECKS,
  ...TRAEFIK_CHECKS,
];
