import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MOST_PASTED_CHARACTERS, parseSymptom, shortForm } from ".";

const URLS = ["https://shop.test/cart"];

const nginxError = (message) =>
  `2026/03/02 10:15:01 [error] 443#443: *504 ${message}, client: 10.0.3.7, server: shop.test, request: "GET /cart HTTP/2.0", upstream: "http://10.1.0.9:8080/cart", host: "shop.test"`;
const nginxAccess = (status, rest) =>
  `203.0.113.9 - - [02/Mar/2026:10:15:01 +0000] "POST /cart HTTP/2.0" ${status} 176 "-" "websocket-client/1.0" ${rest} 0f1e2d3c4b5a69788796a5b4c3d2e1f0`;

const CURL = `* Host shop.test:443 was resolved.
*   Trying [2001:db8::1]:443...
* connect to 2001:db8::1 port 443 from :: port 50412 failed: Connection refused
* Connected to shop.test (192.0.2.10) port 443
*  subject: O=Acme Co; CN=Kubernetes Ingress Controller Fake Certificate
*  SSL certificate verify result: self-signed certificate (18), continuing anyway.
> POST /cart HTTP/2
> Authorization: Bearer error 500 too many redirects
< HTTP/2 100
< HTTP/2 413
< content-length: 176
<hr><center>nginx</center>`;

const PASTES = [
  [" 502\n", { status: 502 }],
  ["Loop", { word: "loop" }],
  ["504 60s", { status: 504, elapsedSeconds: 60 }],
  ["413 Request Entity Too Large", { status: 413 }],
  ["Bad Gateway", { status: 502 }],
  ["404 page not found", { status: 404 }],
  ["This page isn’t working. HTTP ERROR 431", { status: 431 }],
  ["the websocket drops after 60 seconds", { word: "disconnect", elapsedSeconds: 60 }],
  [CURL, { status: 413, word: undefined, server: "nginx" }],
  [
    "HTTP/1.1 200 Connection established\n\nHTTP/2 504\nserver: awselb/2.0",
    { status: 504, server: "awselb" },
  ],
  ["HTTP/1.1 413 Too Large\n\n<center>nginx/1.25.3</center>", { server: "nginx/1.25.3" }],
  [
    "HTTP/2 308\nlocation: https://shop.test/cart?x=1",
    { status: 308, location: "https://shop.test/cart?" },
  ],
  ["curl: (47) Maximum (50) redirects followed", { word: "loop" }],
  [
    "curl: (7) Failed to connect to shop.test port 443 after 403 ms: Connection refused",
    { word: "refused", status: undefined },
  ],
  [
    "curl: (28) Failed to connect to shop.test port 443 after 5001 ms: Timeout was reached",
    { word: "timeout", clues: ["connect-timeout"] },
  ],
  [
    "curl: (28) Operation timed out after 30001 milliseconds with 0 bytes received",
    { word: "timeout", elapsedSeconds: 30.001 },
  ],
  ["curl: (6) Could not resolve host: shop.test", { clues: ["name-not-resolved"] }],
  ["curl: (52) Empty reply from server", { word: "disconnect" }],
  ["curl: (22) The requested URL returned error: 429", { status: 429 }],
  ["NET::ERR_CERT_AUTHORITY_INVALID", { word: "certificate", clues: ["certificate-untrusted"] }],
  [
    "x509: certificate is valid for ingress.local, not shop.test",
    { clues: ["default-certificate", "certificate-name"] },
  ],
  ["shop.test redirected you too many times. ERR_TOO_MANY_REDIRECTS", { word: "loop" }],
  ["GET https://shop.test/static/main.js net::ERR_ABORTED 404 (Not Found)", { word: "assets" }],
  [
    "WebSocket connection to 'wss://shop.test/ws' failed: Error during WebSocket handshake: Unexpected response code: 502",
    { status: 502 },
  ],
  [
    nginxError("client intended to send too large body: 2097152 bytes"),
    { status: 413, bodyBytes: 2097152, clientAddress: "10.0.3.7" },
  ],
  [
    nginxError("upstream sent too big header while reading response header from upstream"),
    { status: 502, clues: ["response-header-too-large"] },
  ],
  [
    nginxError(
      "upstream timed out (110: Operation timed out) while reading response header from upstream",
    ),
    { status: 504, clues: ["read-timeout"] },
  ],
  [
    nginxError("upstream timed out (110: Connection timed out) while connecting to upstream"),
    { status: 504, clues: ["connect-timeout"] },
  ],
  [
    nginxError("connect() failed (111: Connection refused) while connecting to upstream"),
    { status: 502, word: undefined },
  ],
  [nginxError("auth request unexpected status: 302 while sending to client"), { status: 500 }],
  [
    nginxError("upstream timed out (110: Operation timed out) while SSL handshaking to upstream"),
    { status: 504 },
  ],
  [
    nginxError('upstream SSL certificate does not match "cart" while SSL handshaking to upstream'),
    { status: 502, clues: ["backend-certificate"] },
  ],
  [
    nginxError("client sent plain HTTP request to HTTPS port while reading client request headers"),
    { status: 400, clues: ["plain-http-to-tls"] },
  ],
  [
    "curl: (60) SSL: certificate subject name 'a.test' does not match target host name 'shop.test'",
    { word: "certificate", clues: ["certificate-name"] },
  ],
  [nginxError("access forbidden by rule"), { status: 403, clientAddress: "10.0.3.7" }],
  [
    nginxAccess(413, "90 0.001 [shop-cart-80] [] - - - -"),
    { status: 413, backendStatus: "none", clues: undefined },
  ],
  [
    nginxAccess(504, "90 15.002 [shop-cart-80] [] 10.1.0.9:80, 10.1.0.8:80 0, 0 5.0, 5.0 504, 504"),
    { elapsedSeconds: 15.002, backendStatus: 504 },
  ],
  [
    '10.0.0.1 - - [02/Mar/2026:10:15:01 +0000] "GET / HTTP/1.1" 403 9 "-" "-" 12 "shop-cart@kubernetes" "-" 0ms',
    { status: 403, server: "traefik", backendStatus: "none" },
  ],
  [
    '{"ClientHost":"10.0.0.1","DownstreamStatus":504,"Duration":30001000000,"OriginStatus":504}',
    { status: 504, elapsedSeconds: 30.001 },
  ],
  [
    '\x1b[90m2026-03-02T10:15:01Z\x1b[0m DBG 502 Bad Gateway error="dial tcp 10.1.0.9:80: connect: connection refused"',
    { status: 502, clues: ["backend-refused"] },
  ],
  [
    'ERR 500 Internal Server Error error="tls: failed to verify certificate: x509: certificate signed by unknown authority"',
    { status: 500, word: undefined },
  ],
  [
    'DBG Rejecting IP 10.42.0.1: "10.42.0.1" matched none of the trusted IPs',
    { status: 403, clientAddress: "10.42.0.1" },
  ],
  [
    '{"level":"debug","error":"EOF","message":"502 Bad Gateway"}',
    { status: 502, clues: ["backend-closed"] },
  ],
] as const;

describe("parseSymptom", () => {
  it.each(PASTES)("reads %j", (text, expected) => {
    const symptom = parseSymptom(text, URLS);
    for (const [key, value] of Object.entries(expected)) expect(symptom[key], key).toEqual(value);
    expect(parseSymptom(shortForm(symptom), URLS)).toEqual(symptom);
  });

  it("refuses what names no failure, or is too long, without quoting it", () => {
    for (const text of ["", "hunter2", "999", "60s"])
      expect(() => parseSymptom(text)).toThrow(/^We found no status(?!.*hunter2)/);
    expect(() => parseSymptom("502".padEnd(MOST_PASTED_CHARACTERS + 1))).toThrow(/longer than/);
  });

  it("keeps no credential, wherever the paste has it", () => {
    const places = [
      (secret) => `> Authorization: Bearer ${secret}`,
      (secret) => `< set-cookie: id=${secret}`,
      (secret) => `< server: ${secret}`,
      (secret) => `< location: https://me:${secret}@shop.test/reset/${secret}?code=${secret}`,
      (secret) => `< location: /cart;jsessionid=${secret}#${secret}`,
      (secret) => `< location: /reset/${secret}`,
      (secret) => `*  subject: CN=${secret}`,
      (secret) => `${secret} - ${secret} [x] "GET /?t=${secret} HTTP/1.1" 502 1 "${secret}" "-" 1`,
    ];
    const secrets = fc.stringMatching(/^[A-Z][a-z]\d[A-Za-z\d]{13,30}$/);
    fc.assert(
      fc.property(secrets, fc.subarray(places), (secret, chosen) => {
        const paste = ["< HTTP/2 502", ...chosen.map((place) => place(secret))].join("\n");
        const kept = JSON.stringify(parseSymptom(paste, URLS)).toLowerCase();
        expect(kept).not.toContain(secret.toLowerCase());
      }),
    );
  });
});
