import type { Check } from "../define";
import { argocdClassFieldMisspelt } from "./argocd-class-field-misspelt";
import { argocdRedirectLoop } from "./argocd-redirect-loop";

export const ARGO_CD_CHECKS: Check[] = [argocdClassFieldMisspelt, argocdRedirectLoop];
