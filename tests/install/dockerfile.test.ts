import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { isolatedEnvironment } from "@/tests/support/cli";
import { validatedInJobProcess } from "@/tests/support/dashboard";
import { freePort, run, start, tempDir } from "@/tests/support/process";
import { ROOT } from "@/tests/support/tools";

const linesOf = (file: string) =>
  readFileSync(path.join(ROOT, file), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"));

interface Stage {
  /** The folder that stands for `/`. */
  root: string;
  workdir: string;
  env: Record<string, string | undefined>;
  entrypoint: string[];
}

/** No container engine is needed: each stage is a folder, and its commands run on this machine. */
async function followDockerfile(): Promise<Stage> {
  const ignored = linesOf(".dockerignore").map((name) => path.join(ROOT, name));
  const stages = new Map<string, Stage>();
  let stage!: Stage;
  for (const line of linesOf("Dockerfile")) {
    const [instruction, ...words] = line.split(" ");
    const rest = words.join(" ");
    if (instruction === "FROM") {
      const root = tempDir();
      stage = {
        root,
        workdir: root,
        env: { NODE_ENV: undefined, VITEST: undefined },
        entrypoint: [],
      };
      stages.set(`--from=${words[2]}`, stage);
    } else if (instruction === "WORKDIR") {
      mkdirSync((stage.workdir = path.join(stage.root, rest)), { recursive: true });
    } else if (instruction === "COPY") {
      const [from = "", to = ""] = words.slice(-2);
      const source = path.join(stages.get(words[0]!)?.root ?? ROOT, from);
      cpSync(source, path.join(stage.workdir, to), {
        recursive: true,
        filter: (file) => !ignored.includes(file),
      });
    } else if (instruction === "RUN") {
      const { code, stderr } = await run("sh", ["-c", rest], {
        cwd: stage.workdir,
        env: stage.env,
      });
      if (code !== 0) throw new Error(`${line} failed:\n${stderr}`);
    } else if (instruction === "ENV") {
      const [name = "", value] = rest.split("=");
      stage.env[name] = value;
    } else if (instruction === "ENTRYPOINT") {
      stage.entrypoint = JSON.parse(rest).map((word: string) =>
        word.startsWith("/") ? path.join(stage.root, word) : word,
      );
    } else if (!["USER", "EXPOSE", "CMD"].includes(instruction!)) {
      throw new Error(`This test cannot follow: ${line}`);
    }
  }
  return stage;
}

function filesIn(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.map((name) => `${name} ${statSync(path.join(folder, name)).mtimeMs}`);
}

describe("the Dockerfile's commands", () => {
  let image: Stage;
  beforeAll(async () => {
    image = await followDockerfile();
  }, 900_000);

  const launch = (...args: string[]) =>
    start(image.entrypoint[0]!, [...image.entrypoint.slice(1), ...args], {
      cwd: image.workdir,
      env: { ...isolatedEnvironment(), ...image.env },
    });

  test("give a program that checks", async () => {
    const { code, stdout, stderr } = await launch("check", "--demo", "-o", "json").exited;
    expect(code, stderr).toBe(1);
    expect(JSON.parse(stdout).findings.length).toBeGreaterThan(0);
  });

  test("give a dashboard that serves and runs a job without writing to its file system", async () => {
    const before = filesIn(image.root);
    const port = await freePort();
    const server = launch("serve", "--demo", "--no-open", `--port=${port}`);
    onTestFinished(async () => void (await server.stop()));
    await server.waitFor(/Open http/);
    for (const page of ["/", "/api/health", "/api/clusters/sample/findings"]) {
      const reply = await fetch(`http://127.0.0.1:${port}${page}`);
      expect(reply.status, page).toBe(200);
      await reply.text();
    }
    expect(await validatedInJobProcess(`http://127.0.0.1:${port}`)).toMatchObject({ objects: 1 });
    expect(filesIn(image.root)).toEqual(before);
  });
});
