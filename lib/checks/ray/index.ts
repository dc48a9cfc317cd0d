import type { Check } from "../define";
import { rayDashboardPortMissing } from "./ray-dashboard-port-missing";
import { rayIngressDisabled } from "./ray-ingress-disabled";
import { rayIngressRefused } from "./ray-ingress-refused";
import { rayLabelOverride } from "./ray-label-override";
import { rayRewriteMissing } from "./ray-rewrite-missing";
import { rayStrayPods } from "./ray-stray-pods";
import { rayTrailingSlash } from "./ray-trailing-slash";

export const RAY_CHECKS: Check[] = [
  rayDashboardPortMissing,
  rayIngressDisabled,
  rayIngressRefused,
  rayLabelOverride,
  rayRewriteMissing,
  rayStrayPods,
  rayTrailingSlash,
];
