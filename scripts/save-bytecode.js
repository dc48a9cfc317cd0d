// node scripts/save-bytecode.js FOLDER. Runs the usual commands once, so that they start quickly.
import { devNull } from "node:os";
import { loadCli } from "../bin/load-cli.js";

const { main, saveBytecode } = loadCli(process.argv[2]);
await main(["check", "--demo"]);
await main(["trace", "--demo", "http://shop.example.test/"]);
// These load the readers of files and of clusters, and find nothing to read.
await main(["check", "-f", devNull]);
await main(["check", "--kubeconfig", devNull]);
saveBytecode();
