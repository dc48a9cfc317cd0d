import fc from "fast-check";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { withSetting } from "./saved-tokens";

const kubeconfig = (line: string) => `# Mine.
users:
- name: other
  user: {auth-provider: {config: {id-token: 12e4567}}}
- name: jo
  user:
    auth-provider:
      config:
${line}        refresh-token:   'kept'
`;

test.each([
  ["        id-token: old # note\n", '        id-token: "new" # note\n'],
  ["        id-token: >-\n          old\n", '        id-token: "new"\n'],
  ["        id-token:\n", '        id-token: "new"\n'],
  ["        id-token: # note\n", '        id-token: "new" # note\n'],
  ["", '        id-token: "new"\n'],
])("%j changes, and no other byte", (before, after) => {
  expect(withSetting(kubeconfig(before), "jo", "id-token", "new")).toBe(kubeconfig(after));
});

test("any token is read back as it was given, and JSON stays JSON", () => {
  const file = (config: object) => ({
    users: [{ name: "jo", user: { "auth-provider": { config } } }],
  });
  const property = fc.property(
    fc.string(),
    fc.option(fc.string(), { nil: undefined }),
    fc.nat(2),
    (token, old, indent) => {
      const before = JSON.stringify(file({ "client-id": "a", "id-token": old }), null, indent);
      const after = withSetting(before, "jo", "id-token", token);
      for (const parse of [load, JSON.parse])
        expect(parse(after)).toEqual(file({ "client-id": "a", "id-token": token }));
    },
  );
  fc.assert(property);
});
