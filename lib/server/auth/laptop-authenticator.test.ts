import { expect, test } from "vitest";
import { laptopAuthenticator } from "./laptop-authenticator";

const requestWith = (cookie = "") =>
  new Request("http://127.0.0.1:3000/", { headers: { host: "127.0.0.1:3000", cookie } });

function dashboard() {
  const authenticator = laptopAuthenticator("token");
  const signIn = async (from = requestWith()) =>
    requestWith((await authenticator.admit(from, "token"))![0]!.split(";")[0]);
  return { authenticator, signIn };
}

test("signing out ends that session for every copy of its cookie, and no other", async () => {
  const { authenticator, signIn } = dashboard();
  const [mine, other] = [await signIn(), await signIn()];
  expect(await authenticator.identify(mine)).toEqual({ proof: "cookie" });
  await authenticator.endSession(mine);
  expect(await authenticator.identify(mine)).toBeUndefined();
  expect(await authenticator.identify(other)).toEqual({ proof: "cookie" });
  expect(await dashboard().authenticator.identify(mine), "after a restart").toBeUndefined();
});

test("opening the link again keeps a session that stands, and replaces one that ended", async () => {
  const { authenticator, signIn } = dashboard();
  const first = await signIn();
  expect(await authenticator.admit(first, "token")).toEqual([]);
  expect(await authenticator.admit(first, "wrong")).toBeUndefined();
  expect(await authenticator.identify(first)).toEqual({ proof: "cookie" });

  await authenticator.endSession(first);
  const second = await signIn(first);
  expect(await authenticator.identify(first)).toBeUndefined();
  expect(await authenticator.identify(second)).toEqual({ proof: "cookie" });
});
