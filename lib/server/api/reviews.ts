import { verdictOn, type ChangeToReview } from "@/lib/admission/admit";
import { defineJob } from "../jobs/job";

export const reviewJob = defineJob({
  name: "admission-review",
  run: (snapshot, change: ChangeToReview) => verdictOn(snapshot, change),
});
