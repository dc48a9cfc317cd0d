import fc from "fast-check";

/** Runs of a parser's own tokens, some repeated thousands of times: what is slow or deep repeats. */
export function repetitive(tokens: readonly string[], maxLength: number): fc.Arbitrary<string> {
  const run = fc
    .tuple(
      fc.array(fc.constantFrom(...tokens), { minLength: 1, maxLength: 4 }),
      fc.noBias(fc.constantFrom(1, 1, 1, 1, 2, 8, 60, 500, 5_000)),
    )
    .map(([parts, times]) => {
      const unit = parts.join("");
      return unit.repeat(Math.min(times, Math.ceil(maxLength / 3 / unit.length)));
    });
  return fc
    .array(run, { minLength: 1, maxLength: 4 })
    .map((runs) => runs.join("").slice(0, maxLength));
}

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Balanced but for a stray token now and then, since a pattern that does not compile is never run. */
export const pcrePatterns = fc.letrec<{ pattern: string }>((tie) => ({
  pattern: fc.oneof(
    { maxDepth: 3 },
    repetitive(
      words(String.raw`a a b / . \1 \b [^b] \w a* .*? a{2,30} () (a) (?=a) (?<!b) | \Qa\E`),
      1_300,
    ),
    repetitive(
      words(String.raw`( ) [ ] { } \ ^ $ * ? (?i) (?x) # [[. [: \Q (?# (?< a{65535}`),
      300,
    ),
    fc.tuple(tie("pattern"), tie("pattern")).map((parts) => parts.join("")),
    fc
      .tuple(
        fc.constantFrom(...words("( ( (?: (?> (?= (?! (?<=")),
        tie("pattern"),
        fc.constantFrom(...words(") ) )* )+? )*+ ){50} ){65535}")),
        fc.constantFrom(1, 1, 2, 90),
      )
      .map(([open, body, close, depth]) => open.repeat(depth) + body + close.repeat(depth)),
  ),
})).pattern;

export const requestPaths = repetitive(["a", "a", "b", "/", "\n"], 8_000);

const TESTS = [
  "Host(`a`)",
  "Path(`/b`)",
  "!Method(`c`)",
  "Host(`d`,`e`)",
  "(Path(`/f`)||Path(`/g`))",
];

export const traefikRules = fc.oneof(
  repetitive(
    [...TESTS, ...words('( ) ! && || , ` " \\ \\U0010ffff /* // Host: Host('), "\n", " "],
    65_000,
  ),
  repetitive(
    TESTS.flatMap((test) => [`${test}&&`, `${test}&&`, `${test}||`]),
    200_000,
  ).map((rule) => `${rule.slice(0, 65_000).replace(/(&&|\|\|)[^&|]*$/, "")}`),
  fc
    .tuple(
      fc.array(
        repetitive(
          TESTS.map((test) => `||${test}`),
          20_000,
        ),
        { maxLength: 2 },
      ),
      repetitive(
        TESTS.map((test) => `&&${test}`),
        20_000,
      ),
    )
    .map(
      ([choices, tests]) =>
        ["Host(`a`)", ...choices.map((each) => `(Host(\`a\`)${each})`)].join("&&") + tests,
    ),
);

export const logLines = repetitive(
  [
    '192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] "GET / HTTP/1.1" 502 1 "-" "-" ',
    ...["1 0.1 [", " 502 ", " - ", '"status":', '"DownstreamStatus":', '"request_time":'],
    ...[
      "HTTP/1.1 ",
      "location: ",
      "subject: ",
      ", client: ",
      ', request: "',
      "after ",
      "upstream ",
    ],
    ...[
      "[",
      '] "',
      '"',
      " ",
      "\n",
      "1",
      ".",
      ":",
      "a",
      "%",
      "?",
      "/",
      "@",
      "1e999",
      "\x1b[",
      "\ud800",
    ],
  ],
  65_000,
);

export const curlLines = fc
  .tuple(
    fc.constantFrom(
      "",
      "curl ",
      "curl a.test ",
      "curl a.test -G -",
      "curl a.test -",
      "curl -H '",
      "[",
      "<",
    ),
    repetitive(
      [
        ...["-s", "s", "-d a ", "-H a:b ", "-b a=b ", "--url-query a ", "-H 'Cookie: ", "http://"],
        ...["$'", "${", "$a", " ^", '^"', "\\\n", "/..", "%3D", "a", "1", "é", "\ud800"],
        ..."'\"\\#&;|*()[]<>=:@?/. \n",
      ],
      65_000,
    ),
    fc.constantFrom("", "", "'", " a.test"),
  )
  .map((parts) => parts.join(""));
