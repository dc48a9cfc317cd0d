import { parserTestOf } from "./annotation-parsers";
import { ANNOTATIONS } from "./annotation-table";
import { fitsDirective } from "./directives";

/** Between them these fall on each side of every change to a validator. */
const RELEASES = ["1.8.0", "1.9.0", "1.10.0", "1.11.4", "1.12.0", "1.13.2", "1.15.1"];

const STAND_INS = [
  "hidden",
  "https://hidden.invalid/",
  "https://hidden.invalid",
  "192.0.2.0/24",
  "(hidden) !",
  "hidden hidden",
  "hidden:hidden",
  "hidden_hidden",
  "$hidden",
  "/hidden",
  "/hidden/hidden",
  "/hidden !",
  "@hidden",
  "app://hidden",
  "https://hidden.invalid/!",
  "CN=hidden",
  "CN=hidden.*",
  "CN=(hidden",
  "1m",
  "1m !",
  "1",
  "404",
  "404, 503",
  "error",
  "TLSv1.2",
  "TLSv1",
  "basic !",
  "true",
  "GET,POST",
  "hidden,hidden",
  "hidden,\nhidden",
  "HIDDEN",
  "HIDDEN_HIDDEN",
  "HIDDEN,HIDDEN",
  "https://hidden.invalid/$hidden",
  "https://hidden.invalid/ hidden",
  "-1",
];

function verdictsOn(name: string, value: string, releases: string[]): string {
  const [info, test] = [ANNOTATIONS.get(name), parserTestOf(name)];
  return releases
    .map((release) => `${info?.accepts(value, release)} ${test?.passes(value.trim(), release)}`)
    .concat(String(fitsDirective(name, value.trim())))
    .join();
}

/** A fixed text that the controller accepts or refuses just as it does the value. */
export function standInFor(name: string, value: string): string {
  const info = ANNOTATIONS.get(name);
  const choices = info?.choices ?? [];
  const word = value.trim().toLowerCase();
  // These two say that nobody is kept out.
  if (/(^|[ ,])0\.0\.0\.0\/0/.test(value) && info?.accepts(value) !== false) return "0.0.0.0/0";
  if (word === "" || word === "none" || choices.some((choice) => choice.toLowerCase() === word))
    return value;
  // A key without a variable is a fault.
  if (name === "auth-cache-key" && value.includes("$") && info?.accepts(value))
    return "$http_hidden";
  // A plain word, which stays valid when a fix corrects the name.
  if (!info) return "hidden";
  const candidates = [
    ...(/^\w+:\/\/[^/]/.test(value) ? ["https://hidden.invalid/"] : []),
    ...STAND_INS,
    ...choices,
  ];
  const alikeOn = (releases: string[]): string | undefined => {
    const wanted = verdictsOn(name, value, releases);
    return candidates.find((candidate) => verdictsOn(name, candidate, releases) === wanted);
  };
  return alikeOn(RELEASES) ?? alikeOn(RELEASES.slice(-1)) ?? "(hidden) !";
}
