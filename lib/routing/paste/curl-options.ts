import { unreadable } from "./shell-words";

const LONG_NAMES: Record<string, string> = {
  A: "user-agent",
  b: "cookie",
  d: "data",
  e: "referer",
  F: "form",
  G: "get",
  g: "globoff",
  H: "header",
  I: "head",
  K: "config",
  T: "upload-file",
  u: "user",
  X: "request",
};

const SHORT_WITH_VALUE = "AbCcDdEeFHKmoPQrTtUuwXxYyz";

/** The value of an option that is missing here passes for a second URL, which is refused. */
const LONG_WITH_VALUE =
  /^(url|url-query|request|request-target|header|cookie|cookie-jar|referer|user|user-agent|oauth2-bearer|aws-sigv4|data(-\w+)?|json|form|form-string|upload-file|config|connect-to|resolve|unix-socket|interface|output|output-dir|dump-header|write-out|stderr|trace|trace-ascii|range|max-(time|redirs|filesize)|(connect|expect100)-timeout|retry|retry-(delay|max-time)|limit-rate|(proxy-)?(cacert|capath|cert|cert-type|key|key-type|pass|ciphers|pinnedpubkey)|tls-max|proto|proxy|noproxy|proxy-(user|header)|socks[45]a?|socks5-hostname|netrc-file|dns-servers|doh-url)$/;

/** By its long name. A word that is no option is a `url`. */
export type CurlOption = [name: string, value: string];

/** `words` are those after `curl`. */
export function curlOptions(words: readonly string[]): CurlOption[] {
  const options: CurlOption[] = [];
  const rest = words.values();
  const nextWord = (): string => {
    const { done, value } = rest.next();
    if (done) throw unreadable("its last option has no value");
    return value;
  };
  for (const word of rest) {
    if (word.startsWith("--")) {
      const [, name = "", value] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
      options.push([name, value ?? (LONG_WITH_VALUE.test(name) ? nextWord() : "")]);
    } else if (word.startsWith("-")) {
      // Letters can be joined, and the first that takes a value takes the rest: -sSXPOST.
      for (const [index, letter] of word.slice(1).split("").entries()) {
        const hasValue = SHORT_WITH_VALUE.includes(letter);
        const value = hasValue ? word.slice(index + 2) || nextWord() : "";
        options.push([LONG_NAMES[letter] ?? letter, value]);
        if (hasValue) break;
      }
    } else options.push(["url", word]);
  }
  return options;
}
