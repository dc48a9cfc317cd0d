import type { Check } from "../define";
import { apiVersionRemoved } from "./api-version-removed";
import { yunikornQueues } from "./yunikorn-queues";

export const MANIFEST_CHECKS: Check[] = [apiVersionRemoved, yunikornQueues];
