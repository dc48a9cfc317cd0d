import type { Check } from "../define";
import { backendInvalid } from "./backend-invalid";
import { backendNetworkPolicy } from "./backend-network-policy";
import { backendPortMissing } from "./backend-port-missing";
import { backendProtocolMismatch } from "./backend-protocol-mismatch";
import { backendServiceMissing } from "./backend-service-missing";
import { serviceDegraded } from "./service-degraded";
import { serviceNoEndpoints } from "./service-no-endpoints";
import { serviceSelectorNoPods } from "./service-selector-no-pods";
import { serviceSelectorSpansWorkloads } from "./service-selector-spans-workloads";
import { serviceTargetPort } from "./service-target-port";
import { webhookServiceMissing } from "./webhook-service-missing";

export const BACKEND_CHECKS: Check[] = [
  backendInvalid,
  backendNetworkPolicy,
  backendPortMissing,
  backendProtocolMismatch,
  backendServiceMissing,
  serviceDegraded,
  serviceNoEndpoints,
  serviceSelectorNoPods,
  serviceSelectorSpansWorkloads,
  serviceTargetPort,
  webhookServiceMissing,
];
