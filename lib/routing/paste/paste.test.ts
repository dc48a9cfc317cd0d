import { execFile } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { promisify } from "node:util";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import which from "which";
import { isUserError } from "@/lib/shared/errors";
import { shellCommand } from "@/lib/shared/text";
import { curlCommand, parseRequest, requestOf, withQuery } from "../request";
import { LONGEST_PASTE, readPaste, searchTextOf, withPasteRead } from ".";

const URL = "https://a.test/x?page=2";

it.each([
  `"${URL}"`,
  ` '${URL}', `,
  `<${URL}>`,
  `(${URL}).`,
  `[${URL}]`,
  `“${URL}”`,
  `\`${URL}\``,
  `("${URL}")`,
  `[the cart](${URL})`,
  `<${URL}|the cart>`,
  `GET ${URL} 404 (Not Found)`,
  `$ curl -sS ${URL} 2>&1 | jq .`,
  `$curl ${URL}`,
  `root@node-1:~# curl ${URL}`,
  `[node1 example]$ sudo /usr/bin/curl ${URL}`,
  `me@laptop ~ % curl ${URL}`,
  `➜  charts git:(main) curl ${URL}`,
  `PS C:\\Users\\me> curl.exe ${URL}`,
  `$ kubectl exec -it debug -- curl ${URL}`,
  `curl -v ${URL}\n*   Trying 192.0.2.1:443...\n* Connected to a.test (192.0.2.1)`,
  `curl ${URL} curl: (6) Could not resolve host: it isn't known`,
  `curl '${URL.replace("https", "wss")}' -H 'Upgrade: websocket'`,
  `\`\`\`sh\ncurl '${URL}'\n\`\`\``,
])("finds the URL in %j", (pasted) => {
  expect(readPaste(pasted).url).toBe(URL);
});

it.each(["a.test/x)", "http://a.test/it's", "[::1]", "[::1]:8080/a[0]", "curl", "a.test:4430/a b"])(
  "leaves %s as it is",
  (url) => expect(readPaste(url)).toEqual({ url }),
);

it("reads a command, and not the reply that was copied with it", () => {
  const pasted = "$ curl -I a.test/x\nHTTP/1.1 308 Permanent Redirect\nLocation: https://a.test/y";
  for (const line of [pasted, pasted.replaceAll("\n", " ")])
    expect(readPaste(line)).toEqual({ url: "http://a.test/x", method: "HEAD", headers: [] });
  expect(readPaste("curl -A 'a * HTTP/2' a.test").headers).toEqual(["User-Agent: a * HTTP/2"]);
});

it.each([
  "curl -H “Host: a.test” http://192.0.2.1/x",
  "curl –H ‘Host: a.test’ http://192.0.2.1/x",
  "curl —header “Host: a.test” “http://192.0.2.1/x”",
])("takes the quotes and dashes of a chat for plain ones: %s", (line) => {
  expect(readPaste(line)).toMatchObject({ url: "http://192.0.2.1/x", headers: ["Host: a.test"] });
});

it.each([
  String.raw`curl "https://a.test/a^%^20b?x=1^&y=2" -H "sec-ch-ua: ^\^"A B^\^";v=^\^"9^\^"" -X PUT`,
  String.raw`curl "https://a.test/a"%"20b?x=1&y=2" -X PUT --data-raw "{""a"":1}"`,
])("reads what an older browser wrote for cmd: %s", (line) => {
  expect(readPaste(line)).toMatchObject({ url: "https://a.test/a%20b?x=1&y=2", method: "PUT" });
});

it("takes port 443 to mean HTTPS, unless a scheme is given", () => {
  expect(readPaste("a.test:443/x").url).toBe("https://a.test:443/x");
  expect(readPaste("http://a.test:443").url).toBe("http://a.test:443");
});

describe("a browser's Copy as cURL", () => {
  const bash = String.raw`curl 'https://a.test/x?ids\[\]=1&access_token=S3CRET' \
  -H 'authorization: Bearer S3CRET' \
  -b 'beta=always; sid=S3CRET' \
  -H 'sec-ch-ua: "Chromium";v="140"' \
  -H 'x-tenant: acme' \
  --data-raw $'{"note":"it\'s ${"${"} S3CRET\u0021"}'`;
  const cmd = String.raw`curl ^"https://a.test/x?ids^\[^\]=1^&access_token=S3CRET^" ^
  -H ^"authorization: Bearer S3CRET^" ^
  -b ^"beta=always; sid=S3CRET^" ^
  -H ^"sec-ch-ua: ^\^"Chromium^\^";v=^\^"140^\^"^" ^
  -H ^"x-tenant: acme^" ^
  --data-raw ^"^{^\^"note^\^":^\^"it's ^$^{ S3CRET^!^\^"^}^"`;

  it.each([
    ["bash", bash],
    ["cmd", cmd],
    ["bash, in a one-line field", bash.replaceAll("\n", " ")],
    ["cmd, in a one-line field", cmd.replaceAll("\n", " ")],
    ["cmd, with its own line ends", cmd.replaceAll("\n", "\r\n").replace("curl", "curl.exe")],
  ])("for %s gives its request, without the credentials", (_name, line) => {
    expect(readPaste(line)).toEqual({
      url: "https://a.test/x?ids[]=1&access_token=REDACTED",
      method: "POST",
      headers: [
        "authorization: REDACTED",
        'sec-ch-ua: "Chromium";v="140"',
        "x-tenant: acme",
        "Cookie: beta=always; sid=REDACTED",
      ],
    });
  });
});

it.each([
  ["curl -H 'Authorization: S3CRET", /quote is not closed/],
  ["curl -u me:S3CRET", /no URL/],
  ["curl a.test --unheard-of S3CRET", /several URLs/],
  ["curl a.test -H", /no value/],
  ["curl a.test -H @S3CRET", /reads a file/],
  ["curl a.test -u $(cat S3CRET) -X PUT", /another command/],
  ['curl a.test -u "${S3CRET"', /not closed/],
  ["wget --password S3CRET a.test", /host name/],
  [`curl a.test -d ${"S3CRET".repeat(LONGEST_PASTE)}`, /longer than/],
])("refuses a paste with the cause, and does not quote it (%#)", (line, cause) => {
  const read = () => requestOf(readPaste(line));
  expect(read).toThrow(cause);
  expect(read).not.toThrow(/S3CRET/);
});

it("lets a method or header that is given beside a paste win", () => {
  const url = "curl a.test -d x -H 'X-A: one' -H 'X-B: two'";
  expect(withPasteRead({ url, method: "PUT", headers: ["x-a: mine"], via: "edge" })).toEqual({
    url: "http://a.test",
    method: "PUT",
    headers: ["X-B: two", "x-a: mine"],
    via: "edge",
  });
});

it("keeps only the URL of a command in a search box, and words as they are", () => {
  expect(searchTextOf("curl -u me:S3CRET https://a.test/x")).toBe("https://a.test/x");
  expect(searchTextOf("me@host:~$ curl -u me:S3CRET a.test")).toBe("http://a.test");
  expect(searchTextOf("curl -H 'Cookie: S3CRET")).toBe("curl");
  expect(searchTextOf("https://me:S3CRET@a.test/x")).toBe("https://a.test/x");
  expect(searchTextOf("curl shop ")).toBe("curl shop ");
});

describe("for any input", () => {
  const PIECES = [
    ..."'\"\\^$#&;|(){}[]<>`=:@?/ \n\0é\ud800",
    ...[
      "$'",
      "${",
      "-H ",
      "-X",
      "-G ",
      "-b ",
      "--url ",
      "--url-query ",
      "http://",
      "a.test",
      "/..",
    ],
  ];
  const junk = fc.array(fc.constantFrom(...PIECES), { maxLength: 25 }).map((all) => all.join(""));

  it("the result is a request or an error for the user", () => {
    fc.assert(
      fc.property(fc.constantFrom("", "curl ", "curl a.test "), junk, (start, rest) => {
        try {
          expect(requestOf(readPaste(start + rest)).path).toMatch(/^\/[!-~]*$/);
        } catch (error) {
          if (!isUserError(error, "bad-request")) throw error;
        }
      }),
      { numRuns: 2_000 },
    );
  });

  it("what was a URL stays the same request", () => {
    fc.assert(
      fc.property(fc.constantFrom("a.test/", "https://a.test:8443/", "[::1]/"), junk, (a, b) => {
        const url = (a + b).trim();
        expect(requestOf(readPaste(url))).toEqual(parseRequest(url));
      }),
      { numRuns: 500 },
    );
  });

  it("our own curl command gives its request back", () => {
    const method = fc.constantFrom("GET", "HEAD", "DELETE");
    fc.assert(
      fc.property(junk, junk, method, (path, agent, verb) => {
        const headers = { "user-agent": agent.replace(/[\n\0]/g, "").trim() };
        const sent = parseRequest(`https://a.test/${path.replace(/[?#]/g, "")}?v=2`, headers, verb);
        const read = requestOf(readPaste(curlCommand(sent, "2001:db8::1")));
        expect({ ...read, url: "" }).toEqual({ ...sent, url: "" });
      }),
      { numRuns: 500 },
    );
  });

  it("a token comes out of no part of a command", () => {
    const token = fc.stringMatching(/^[a-z][A-Z]\d[A-Za-z\d]{9,30}={0,2}$/);
    const places = (secret) => [
      ["-u", `me:${secret}`],
      [`-sume:${secret}`],
      ["--oauth2-bearer", secret],
      ["--proxy-user", `me:${secret}`],
      ["-H", `Authorization: Basic ${secret}`],
      ["-H", `X-Anything: ${secret}`],
      ["-H", `cookie: ${secret}`],
      ["-b", `a=always; b=${secret}`],
      ["-e", `https://b.test/?t=${secret}`],
      ["-G", "-d", `t=${secret}`],
      ["--url-query", secret],
      ["--json", `{"t":"${secret}"}`],
    ];
    fc.assert(
      fc.property(token, (secret) => {
        const url = `https://me:${secret}@a.test/x?t=${secret}#t=${secret}`;
        for (const words of places(secret))
          expect(JSON.stringify(readPaste(shellCommand(["curl", ...words, url])))).not.toContain(
            secret.slice(0, 12),
          );
      }),
      { numRuns: 50 },
    );
  });
});

describe.skipIf(!which.sync("curl", { nothrow: true }))("curl itself", () => {
  const server = http.createServer((request, response) => {
    server.last = request;
    response.end();
  });
  beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
  afterAll(() => server.close());

  it.each([
    "HOST",
    "-sSXPATCH HOST/a/../b/./c",
    "--path-as-is HOST/a/../b",
    "-I --url HOST/a#b -H 'X-A;' -H 'X-B:'",
    "HOST/a?x=1 -G -d y=2 --data-urlencode 'z=a&b'",
    String.raw`'HOST/a?ids\[\]=1' -F a=b`,
    "HOST --json {} -H 'Accept: text/plain' -A tool -b beta=always",
    "-d a=b -X GET -o /dev/null -m 5 HOST -H 'Host: a.test'",
  ])("sends what we read from: curl %s", async (words) => {
    const line = `curl -q ${words.replace("HOST", `127.0.0.1:${server.address().port}`)}`;
    await promisify(execFile)("sh", ["-c", line], { env: { PATH: process.env.PATH } });
    const { method, path, query, headers } = requestOf(readPaste(line));
    expect([method, withQuery(path, query)]).toEqual([server.last.method, server.last.url]);
    expect(server.last.headers).toMatchObject(headers);
    expect("x-a" in headers).toBe("x-a" in server.last.headers);
  });
});
