import { expect, it } from "vitest";
import { launchLink } from "../runtime";
import { tokenIn } from "./session";

const TOKEN = "a+b/c=d_e";
const LINK = launchLink("http://127.0.0.1:3000", TOKEN);

it.each([TOKEN, ` ${TOKEN}\n`, LINK, `Open ${LINK}\n`, `${LINK}&cluster=prod#top`])(
  "finds the token in %j",
  (pasted) => expect(tokenIn(pasted)).toBe(TOKEN),
);
