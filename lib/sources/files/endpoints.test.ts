import { expect, it } from "vitest";
import { readManifestText } from "@/tests/support/manifest-text";

const ENDPOINTS = `
apiVersion: v1
kind: Endpoints
metadata: { name: nas, namespace: lab }
subsets: [{ addresses: [{ ip: 192.0.2.5 }], ports: [{ name: http, port: 5000 }] }]
`;
const SLICE = `
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: nas-1, namespace: lab, labels: { kubernetes.io/service-name: nas } }
`;

it("mirrors hand-written Endpoints, as a cluster would", () => {
  expect(readManifestText(ENDPOINTS)).toMatchObject([
    { kind: "EndpointSlice", ports: [{ name: "http", port: 5000 }], endpoints: [{}] },
  ]);
});

it("does not count them twice in a dump that has the slices", () => {
  expect(readManifestText(`${ENDPOINTS}---${SLICE}`).map(({ metadata }) => metadata.name)).toEqual([
    "nas-1",
  ]);
});
