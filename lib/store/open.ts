import { homedir } from "node:os";
import { resolve } from "node:path";
import { perObject } from "@/lib/shared/collections";
import type { Source } from "@/lib/sources/types";
import { fileStore } from "./files";
import { memoryStore } from "./memory";
import type { Store } from "./types";

export function openStateStore(): Store {
  const { INGRESS_DOCTOR_STATE_DIR, XDG_STATE_HOME } = process.env;
  const stateHome = XDG_STATE_HOME || `${homedir()}/.local/state`;
  return fileStore(
    resolve(/*turbopackIgnore: true*/ INGRESS_DOCTOR_STATE_DIR || `${stateHome}/ingress-doctor`),
  );
}

/** The sample's objects live in memory, so its history must not outlast them. */
export const storeFor = perObject((source: Source): Store =>
  source.type === "sample" ? memoryStore() : openStateStore(),
);
