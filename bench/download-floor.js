// node download-floor.js KUBECONFIG PATH…
// Downloads and parses these lists and does nothing else: the least that a check of them can cost.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import https from "node:https";

const [kubeconfig, ...paths] = process.argv.slice(2);
const { clusters, users } = JSON.parse(readFileSync(kubeconfig, "utf8"));
const { server, "certificate-authority": caFile } = clusters[0].cluster;
const options = {
  agent: new https.Agent({ keepAlive: true, ca: readFileSync(caFile) }),
  headers: { authorization: `Bearer ${users[0].user.token}` },
};

async function download(path) {
  const url = new URL(path, server);
  url.searchParams.set("limit", "500");
  for (;;) {
    const [response] = await once(https.get(url, options), "response");
    if (response.statusCode !== 200) throw new Error(`${url}: ${response.statusCode}`);
    const chunks = [];
    await once(
      response.on("data", (chunk) => chunks.push(chunk)),
      "end",
    );
    const { metadata } = JSON.parse(Buffer.concat(chunks).toString());
    if (!metadata.continue) return;
    url.searchParams.set("continue", metadata.continue);
  }
}

await Promise.all(paths.map(download));
