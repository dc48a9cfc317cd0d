import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import yaml from "js-yaml";
import { afterAll, describe, expect, it } from "vitest";
import { refOf } from "@/lib/snapshot/refs";
import { loadFiles } from "./disk";
import { readManifests } from "./manifests";
import { PART_LENGTH } from "./parts";

const folder = mkdtempSync(path.join(tmpdir(), "parts-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Looks like a place to cut, in either format, and has characters that a chunk can end within. */
const DECOY = `---\nitems:\n- "}], {"kind": \\ ${"€😀".repeat(1_500)}\n`;

const services = Array.from({ length: 200 }, (_, n) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: `web-${n}`, namespace: "shop", annotations: { note: DECOY } },
  spec: { ports: [{ port: 1 + n }] },
}));
const list = (items = services) => ({ apiVersion: "v1", items, kind: "List", metadata: {} });
const typed = {
  kind: "ServiceList",
  apiVersion: "v1",
  items: services.map(({ metadata, spec }) => ({ metadata, spec })),
};
const halves = [list(services.slice(0, 100)), list(services.slice(100))];
const asJson = (value: unknown) => JSON.stringify(value, null, 4);
const asYaml = (value: unknown) => yaml.dump(value, { noArrayIndent: true });

const FORMS = {
  "kubectl's JSON": asJson(list()),
  "kubectl's YAML": asYaml(list()),
  "JSON on one line": JSON.stringify(list()),
  "a JSON array": asJson(services),
  "a JSON stream": services.map(asJson).join("\n"),
  "two JSON Lists": halves.map(asJson).join("\n"),
  "a typed JSON list": asJson(typed),
  "a typed YAML list": asYaml(typed),
  "an indented YAML List with CRLF": yaml.dump(list()).replaceAll("\n", "\r\n"),
  "two YAML Lists": halves.map(asYaml).join("--- # next\n"),
  "YAML documents": services.map((each) => `---\n${asYaml(each)}`).join(""),
  "UTF-16": Buffer.from(`\uFEFF${asYaml(list())}`, "utf16le"),
};

async function load(content: string | Buffer, mostHeldWhole: number) {
  const file = path.join(folder, "dump");
  writeFileSync(file, content);
  return loadFiles([file], [], mostHeldWhole);
}

describe("a file that is read in parts", () => {
  it.each(Object.entries(FORMS))("gives the objects and lines of %s", async (_form, content) => {
    const files = await load(content, 0);
    expect(files[0].parts.length).toBeGreaterThan(2);
    for (const { text } of files[0].parts) expect(text.length).toBeLessThan(3 * PART_LENGTH);

    const [inParts, whole] = [files, await load(content, Infinity)].map((each) =>
      readManifests(each),
    );
    expect(inParts.objects).toEqual(services);
    expect(inParts.warnings).toEqual([]);
    const linesIn = (set) =>
      set.objects
        .filter((_, n) => n % 9 === 1)
        .map((object) => set.locate(refOf(object), ["spec", "ports", 0]));
    expect(linesIn(inParts)).toEqual(linesIn(whole));
  });

  it.each([
    ["JSON that is cut short", asJson(list()).slice(0, -2_000)],
    ["a wrong type in YAML", asYaml(list()).replace("port: 190", "port: [190]")],
  ])("names the line of %s", async (_fault, content) => {
    const line = async (mostHeldWhole: number) =>
      load(content, mostHeldWhole)
        .then(readManifests)
        .catch((error) => error.extra.source.line);
    expect(await line(Infinity)).toBeGreaterThan(1_000);
    expect(await line(0)).toBe(await line(Infinity));
  });
});
