import fc from "fast-check";
import { expect, test } from "vitest";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { listAll } from "@/lib/snapshot/snapshot";
import { Replica, ReplicaFeed } from "./replica";

const name = fc.constantFrom("a", "a-b", "a.b", "ab", "b", "0");
const update = fc
  .tuple(name, name, fc.option(fc.nat(2), { freq: 3 }))
  .map(([namespace, name, generation]) => ({
    ref: { kind: "Service", namespace, name },
    object:
      generation === null
        ? undefined
        : { apiVersion: "v1", kind: "Service", metadata: { namespace, name, generation } },
  }));

test("a replica holds what its source does after any changes, and is sent nothing twice", () => {
  fc.assert(
    fc.property(fc.array(fc.array(update, { maxLength: 30 }), { minLength: 2 }), (rounds) => {
      const source = new BaseSnapshot([], { now: 0 });
      const [feed, replica] = [new ReplicaFeed(source), new Replica()];
      for (const round of rounds) {
        source.update(round);
        const { updates, state } = feed.changes();
        expect(updates.length).toBeLessThanOrEqual(round.length);
        replica.receive(JSON.parse(JSON.stringify(updates)));
        expect(listAll(replica.at(state, true), "Service")).toEqual(listAll(source, "Service"));
      }
    }),
  );
});
