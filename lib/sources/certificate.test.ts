import { X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { readCertificate } from "./certificate";

// Both have the common name Common.example.com and last 30 days.
const WITH_ALTERNATIVE_NAMES = `-----BEGIN CERTIFICATE-----
MIIBwzCCAWmgAwIBAgIUHs0DgU7lSHJhaCDmddP1p7M/jxwwCgYIKoZIzj0EAwIw
HTEbMBkGA1UEAwwSQ29tbW9uLmV4YW1wbGUuY29tMB4XDTI2MTIyNTEyMjkwNloX
DTI3MDEyNDEyMjkwNlowHTEbMBkGA1UEAwwSQ29tbW9uLmV4YW1wbGUuY29tMFkw
EwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEsznXan02VCGyehg1M59U7hIbBi3V9ENS
oFU5Gq6CZtB52JdlCXnFmHZP4LbC02zeS0PYSWrPjdDp2DL7uselA6OBhjCBgzAd
BgNVHQ4EFgQUbWaUYAiunGaxQqKYDHPOOdca+J8wHwYDVR0jBBgwFoAUbWaUYAiu
nGaxQqKYDHPOOdca+J8wDwYDVR0TAQH/BAUwAwEB/zAwBgNVHREEKTAnghBTaG9w
LmV4YW1wbGUuY29tgg0qLmV4YW1wbGUub3JnhwTAAAIBMAoGCCqGSM49BAMCA0gA
MEUCIAXfVzRQiPm+NQuM6qwugHKeuhg9wskHC4HPYSO/JYr8AiEAsBSn7qOfMnyc
lFZDtl5VzTzXwk8VP0nf4UlNdn+/GqA=
-----END CERTIFICATE-----
`;
const COMMON_NAME_ONLY = `-----BEGIN CERTIFICATE-----
MIIBkDCCATWgAwIBAgIUGfEQBgRu1xWoCPvy+hFKHCPz3iEwCgYIKoZIzj0EAwIw
HTEbMBkGA1UEAwwSQ29tbW9uLmV4YW1wbGUuY29tMB4XDTI2MTIyNTEyMjkwNloX
DTI3MDEyNDEyMjkwNlowHTEbMBkGA1UEAwwSQ29tbW9uLmV4YW1wbGUuY29tMFkw
EwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3Pyg3VFvSeZv5tZEeymztdjIWgcYekkT
JOB7WzkHqKEagLV4h6pjmsKhqC1OuaIy8PPOmwyZBgAeZLG84f+U2KNTMFEwHQYD
VR0OBBYEFPMpebseeSJpD//cj5AbrvG87de5MB8GA1UdIwQYMBaAFPMpebseeSJp
D//cj5AbrvG87de5MA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSQAwRgIh
AMfTqU6/EnMzs7qjOSv0vU6D+2wESEq+dISfW8+u+08TAiEAlOEyeEeOj/gWCTUd
ikKFG0bdj77eUQ0n4zFrqvEXh34=
-----END CERTIFICATE-----
`;

test("a chain gives its first certificate's DNS names and validity", () => {
  const notBefore = Date.parse("2026-12-25T12:29:06Z");
  expect(readCertificate(btoa(WITH_ALTERNATIVE_NAMES + COMMON_NAME_ONLY))).toEqual({
    state: "valid",
    names: ["shop.example.com", "*.example.org"],
    notBefore,
    notAfter: notBefore + 30 * 86_400_000,
  });
});

test("the common name counts when there is no DNS name", () => {
  expect(readCertificate(btoa(COMMON_NAME_ONLY))).toMatchObject({ names: ["common.example.com"] });
});

test.each([
  ["nothing", undefined],
  ["text", btoa("junk")],
  ["base64 applied twice", btoa(btoa(COMMON_NAME_ONLY))],
  ["DER", new X509Certificate(COMMON_NAME_ONLY).raw.toString("base64")],
])("%s is not a certificate", (_, encoded) => {
  expect(readCertificate(encoded).state).toBe("invalid");
});
