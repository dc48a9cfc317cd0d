export { balancerInFront, hopsOf, loneProxySide, withCloudOfNodes, wrongTransport } from "./hops";
export { internalGuard, internalGuardOf } from "./internal";
export type { BalancerHop } from "./types";
