import { expect, it } from "vitest";
import { SEED } from "../support/seed";
import { hasCluster, hasTools } from "../support/tools";
import { compareMigrations } from "./migration";

it.skipIf(!hasCluster() || !hasTools("nginx", "openssl", "traefik"))(
  "declares every change from real nginx to real Traefik",
  async () => {
    const tally = await compareMigrations(SEED, 600, 150);
    expect(tally.undeclared).toEqual([]);
    expect(tally.same).toBeGreaterThan(tally.requests / 2);
    expect(tally.difference).toBeGreaterThan(10);
  },
);
