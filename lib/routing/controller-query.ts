import { rememberLast } from "@/lib/shared/collections";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { runningControllers } from "./controllers";
import type { Controller } from "./types";

/** Like `defineQuery`, for a value that also depends on one controller's settings. */
export function defineControllerQuery<S, A extends unknown[], T>(
  id: string,
  keyOf: (...args: NoInfer<A>) => string,
  compute: (snapshot: Snapshot, controller: Controller<S>, ...args: A) => T,
): (snapshot: Snapshot, controller: Controller<S>, ...args: A) => T {
  const keyFor = rememberLast((owner: string, ...args: A) => `${id}|${owner}|${keyOf(...args)}`);
  return (snapshot, controller, ...args) =>
    snapshot.derive(keyFor(controller.id, ...args), (view) => {
      // The settings arrive as an argument, so this read is what ties the value to them.
      runningControllers(view);
      return compute(view, controller, ...args);
    });
}
