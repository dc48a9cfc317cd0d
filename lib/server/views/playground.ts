import { dump } from "js-yaml";
import { playRule, type Playground } from "@/lib/diagnosis/playground";
import { kubectlCommand } from "@/lib/repair/display/commands";
import { objectDiff } from "@/lib/repair/display/object-diff";
import { fitOrFail } from "@/lib/repair/preview/build-preview";
import type { ObjectDiff } from "@/lib/repair/types";
import { cachedManifest } from "@/lib/repair/write/writes";
import type { ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { defineJob } from "../jobs/job";
import { briefEffects, type Brief } from "./brief-effects";
import { shownObject } from "./shown-object";

export type PlaygroundView = Brief<Omit<Playground, "middlewares" | "ownerEdit">> & {
  middlewares: {
    reference: string;
    problem?: string;
    objects: { object: ObjectRef; spec: string }[];
  }[];
  ownerEdit?: { diffs: ObjectDiff[]; commands: string[]; caveat?: string };
};

function specOf(snapshot: Snapshot, ref: ObjectRef): string {
  const object = objectAt(snapshot, ref);
  return dump((object && shownObject(object).spec) ?? {}, { lineWidth: -1, skipInvalid: true });
}

function playgroundView(...args: Parameters<typeof playRule>): PlaygroundView {
  const [snapshot] = args;
  const { middlewares, ownerEdit, ...played } = playRule(...args);
  const writes = (ownerEdit?.changes ?? []).map((change) =>
    fitOrFail(change, cachedManifest(snapshot, change.object)),
  );
  return {
    ...briefEffects(played),
    middlewares: middlewares.map(({ objects, ...named }) => ({
      ...named,
      objects: objects.map((object) => ({ object, spec: specOf(snapshot, object) })),
    })),
    ownerEdit: ownerEdit && {
      diffs: writes.map(objectDiff),
      commands: writes.map((write) => kubectlCommand(write)),
      caveat: ownerEdit.caveat,
    },
  };
}

interface PlayInput {
  address: Parameters<typeof playRule>[1];
  edits: Parameters<typeof playRule>[2];
  ignore: readonly string[];
}

export const playgroundJob = defineJob({
  name: "playground",
  run: (snapshot, { address, edits, ignore }: PlayInput) =>
    playgroundView(snapshot, address, edits, ignore),
});
