import { afterEach, expect, it, vi } from "vitest";
import { memoryStore } from "@/lib/store/memory";
import { signInError } from "../auth/sign-in-problems";
import { SealedCookies } from "./cookies";
import { providerLegs } from "./provider-legs";

const ORIGIN = "http://127.0.0.1:3000";
const NEXT = "/trace?url=https%3A%2F%2Fshop.test%2F&cluster=prod";

function legsWith(provider = {}) {
  const attempt = { verifier: "v", state: "s", nonce: "n" };
  return providerLegs(
    {
      begin: async (next) => ({ location: "/provider", attempt: { ...attempt, next } }),
      finish: async () => ({ identity: { token: "t" } }),
      ...provider,
    },
    {
      users: { whyRejected: async () => undefined },
      cookies: new SealedCookies(memoryStore()),
      log: { warn() {} },
      originOf: () => ORIGIN,
      startSession: async () => [],
    },
  );
}

const start = new Request(`${ORIGIN}/?${new URLSearchParams({ next: NEXT })}`);
const paramsOf = (reply: Response) =>
  Object.fromEntries(new URL(reply.headers.get("location")!, ORIGIN).searchParams);

afterEach(() => void vi.useRealTimers());

it("keeps the wanted page when the provider cannot be read", async () => {
  const legs = legsWith({ begin: () => Promise.reject(signInError("provider-unreachable")) });
  expect(paramsOf(await legs.begin(start))).toEqual({ error: "provider-unreachable", next: NEXT });
});

it("refuses an attempt after ten minutes, and keeps the wanted page", async () => {
  const legs = legsWith();
  const [cookie] = (await legs.begin(start)).headers.getSetCookie()[0]!.split(";");
  const callback = new Request(ORIGIN, { headers: { cookie: cookie! } });
  expect((await legs.finish(callback)).headers.get("location")).toBe(NEXT);
  vi.setSystemTime(Date.now() + 10 * 60_000);
  expect(paramsOf(await legs.finish(callback))).toEqual({ error: "expired", next: NEXT });
});
