import { expect, it } from "vitest";
import { impersonated } from "./oidc";

const rules = {
  usernameClaim: "email",
  groupsClaim: "groups",
  usernamePrefix: "",
  groupsPrefix: "",
};

it("names the user and groups with their prefixes", () => {
  expect(
    impersonated(
      { email: "a@x.test", groups: "ops" },
      { ...rules, usernamePrefix: "u:", groupsPrefix: "g:" },
    ),
  ).toEqual({
    user: "u:a@x.test",
    groups: ["g:ops"],
  });
});

it("drops the built-in groups", () => {
  const groups = ["system:masters", " system:masters", "ops", 7];
  expect(impersonated({ email: "a@x.test", groups }, rules).groups).toEqual(["ops"]);
});

it.each([
  [{}, 'no "email" claim'],
  [{ email: "a@x.test", email_verified: false }, "not verified"],
  [{ email: "a@x.test", email_verified: "false" }, "not verified"],
  [{ email: "system:admin" }, "reserved"],
])("refuses %j", (claims, why) => expect(() => impersonated(claims, rules)).toThrow(why));
