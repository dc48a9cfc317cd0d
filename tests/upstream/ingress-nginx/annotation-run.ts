/** What the real controller makes of each annotation case. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import pLimit from "p-limit";
import { whyUnloadable } from "@/lib/routing/models/nginx/directives";
import type { AnnotationCase } from "./annotation-cases";
import { describeAnswer, describeLimits, modelOfCases, type Facts } from "./annotation-facts";
import type { Setup } from "./backdrop";
import type { Container } from "./container";
import type { Site } from "./controller";
import { createAll, removeAll } from "./store";

const OWN_BLOCK =
  /## start (?:server|auth upstream) (?:www\.)?(case-\d+\.test)\s[^]*?## end (?:server|auth upstream) .*$/gm;

function blocksByHost(configuration: string): Map<string, string> {
  const blocks = new Map<string, string>();
  for (const [block, host] of configuration.matchAll(OWN_BLOCK))
    blocks.set(host!, (blocks.get(host!) ?? "") + block);
  return blocks;
}

/** Has nginx test ever smaller parts of a configuration that it refused, to find the hosts at fault. */
async function unloadableHosts(container: Container, suspects: string[]): Promise<string[]> {
  const refused = readdirSync(container.tmp)
    .filter((name) => name.startsWith("nginx-cfg"))
    .map((name) => readFileSync(path.join(container.tmp, name), "utf8"))
    .reduce((a, b) => (b.length > a.length ? b : a));
  const blocks = blocksByHost(refused);
  const frame = refused.replace(OWN_BLOCK, "");

  const limit = pLimit(3);
  function test(hosts: string[]) {
    const kept = hosts.map((host) => blocks.get(host)).join("\n");
    const file = `${hosts[0]}-${hosts.length}.conf`;
    const text = frame.replace("## start server _", (marker) => `${kept}\n${marker}`);
    writeFileSync(path.join(container.tmp, file), text);
    return container.start(container.nginx, ["-t", "-c", `/tmp/nginx/${file}`]).exited;
  }

  async function search(hosts: string[]): Promise<string[]> {
    const { code, stderr } = await limit(test, hosts);
    if (code === 0) return [];
    if (hosts.length === 0) throw new Error(`No host is at fault: ${stderr}`);
    if (hosts.length === 1) return hosts;
    const half = hosts.length >> 1;
    return (await Promise.all([hosts.slice(0, half), hosts.slice(half)].map(search))).flat();
  }
  await search([]);
  // Our suspects only shorten the search: nginx tests each of them, and all the others.
  const hosts = [...blocks.keys()];
  const groups = [
    hosts.filter((host) => !suspects.includes(host)),
    ...hosts.filter((host) => suspects.includes(host)).map((host) => [host]),
  ];
  return (await Promise.all(groups.map(search))).flat();
}

const UNITS: Record<string, number> = { k: 1024, m: 1024 ** 2, g: 1024 ** 3 };

/** Timeouts and rates are read from the configuration, since to meet them would take minutes. */
function limitsIn(block: string, configuration: string): string {
  const location = block
    .slice(block.search(/location (~\* )?"\^?\/app\/"/))
    .split(/\n\s*location /)[0]!;
  const amount = (directive: string, byDefault?: number) => {
    const [, digits, unit = ""] =
      new RegExp(`^\\s*${directive}\\s+(\\d+)([a-z]?);`, "im").exec(location) ?? [];
    return digits ? Number(digits) * (UNITS[unit.toLowerCase()] ?? 1) : byDefault;
  };
  const zone = /limit_req zone=(\S+)/.exec(location)?.[1];
  const [, rate, per] =
    new RegExp(`zone=${zone}:\\w+ rate=(\\d+)r/(.)`).exec(zone ? configuration : "") ?? [];
  return describeLimits({
    "body-size": amount("client_max_body_size", 1024 ** 2),
    "connect-timeout": amount("proxy_connect_timeout"),
    "read-timeout": amount("proxy_read_timeout"),
    "send-timeout": amount("proxy_send_timeout"),
    "response-header-size": amount("proxy_buffer_size"),
    connections: amount("limit_conn \\S+"),
    rate: rate ? Number(rate) / (per === "m" ? 60 : 1) : undefined,
  });
}

/** Without what differs between any two Ingresses. */
function anonymous(block = ""): string {
  return block.replace(/case-\d+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, "");
}

export async function runAnnotationCases(
  site: Site,
  setup: Setup,
  cases: AnnotationCase[],
): Promise<Map<AnnotationCase, Facts>> {
  const facts = new Map<AnnotationCase, Facts>();
  const ingressOf = ({ ingress }: AnnotationCase) => ingress;
  const { load } = modelOfCases(site.backdrop, setup, cases);
  const suspects = cases
    .filter(({ ingress }) => whyUnloadable(load(ingress)))
    .map(({ host }) => host);
  await createAll(site.cluster, cases.map(ingressOf));

  while (facts.size < cases.length) {
    const left = cases.filter((each) => !facts.has(each));
    await site.withController(setup, async ({ state, log, container, askAll }) => {
      if (state === "crashed") throw new Error(log.slice(-3000));
      if (state === "refused") {
        const hosts = await unloadableHosts(container, suspects);
        if (hosts.length === 0) throw new Error(log.slice(-3000));
        const refused = left.filter(({ host }) => hosts.includes(host));
        for (const each of refused) facts.set(each, { answer: "unloadable" });
        await removeAll(site.cluster, refused.map(ingressOf));
        return;
      }
      const configuration = readFileSync(path.join(container.etc, "nginx/nginx.conf"), "utf8");
      const blocks = blocksByHost(configuration);
      const reals = await askAll(left.map(({ probe }) => probe));
      for (const [index, each] of left.entries()) {
        const real = reals[index]!;
        const block = blocks.get(each.host);
        const without = cases.find(({ name }) => name === each.name)!;
        const complaint = `one0/${ingressOf(each).metadata.name}: annotation ${each.name} contains invalid`;
        facts.set(each, {
          answer: describeAnswer(real),
          limits: (real.outcome === "proxy" && limitsIn(block!, configuration)) || undefined,
          failsValidation: log.includes(complaint) || undefined,
          changesConfiguration:
            anonymous(block) !== anonymous(blocks.get(without.host)) || undefined,
        });
      }
    });
  }
  const served = cases.filter((each) => facts.get(each)!.answer !== "unloadable");
  await removeAll(site.cluster, served.map(ingressOf));
  return facts;
}
