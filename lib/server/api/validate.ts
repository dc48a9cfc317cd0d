import { validate, type ValidateOptions } from "@/lib/admission/validate";
import { packed } from "../http/packed-json";
import { defineJob, isLongText } from "../jobs/job";
import { briefIfAsked } from "../views/brief-effects";

interface ValidateInput extends ValidateOptions {
  manifests: string;
  brief?: boolean;
}

export const validateJob = defineJob({
  name: "validate",
  run: async (snapshot, { manifests, brief, ...options }: ValidateInput) =>
    packed(briefIfAsked(await validate(snapshot, manifests, options), { brief })),
  isHeavy: (_, { manifests }) => isLongText(manifests),
});
